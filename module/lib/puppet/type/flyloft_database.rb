# frozen_string_literal: true

Puppet::Type.newtype(:flyloft_database) do
  @doc = 'A database and the role that owns it, in the Postgres of this machine. It is private to flyloft::server.'

  ensurable

  identifier = /\A[A-Za-z_]\w{0,62}\z/

  newparam(:name, namevar: true) do
    desc "The database's name."
    newvalues(identifier)
  end

  newparam(:owner) do
    desc "The role's name."
    newvalues(identifier)
  end

  newparam(:port) do
    desc "Postgres's port."
    newvalues(/\A\d+\z/)
    defaultto '5432'
  end

  newproperty(:password) do
    desc "The role's password."
    sensitive true

    def insync?(stored)
      provider.password_of?(stored, should)
    end
  end

  autorequire(:service) { ['postgresql'] }
end
