# frozen_string_literal: true

require 'openssl'
require 'securerandom'
require 'tempfile'

Puppet::Type.type(:flyloft_database).provide(:psql) do
  desc "Runs psql as the user postgres. A password reaches Postgres, and so its log, only as SCRAM's verifier."

  commands psql: 'psql'

  # Half of the pair counts as there when it should go, and as missing when it should not.
  def exists?
    resource[:ensure] == :absent ? role? || database? : role? && database?
  end

  def create
    sql(%(CREATE ROLE "#{resource[:owner]}" LOGIN)) unless role?
    self.password = resource[:password] if resource[:password]
    return if database?

    sql(%(CREATE DATABASE "#{resource[:name]}" OWNER "#{resource[:owner]}" ENCODING 'UTF8' TEMPLATE template0))
  end

  def destroy
    sql(%(DROP DATABASE IF EXISTS "#{resource[:name]}"; DROP ROLE IF EXISTS "#{resource[:owner]}"))
  end

  def password
    sql("SELECT rolpassword FROM pg_authid WHERE rolname = '#{resource[:owner]}'")
  end

  def password=(text)
    sql(%(ALTER ROLE "#{resource[:owner]}" PASSWORD '#{verifier(text, SecureRandom.bytes(16), 4096)}'))
  end

  def password_of?(stored, text)
    rounds, salt = stored.match(/\ASCRAM-SHA-256\$(\d+):([^$]+)\$/)&.captures
    !salt.nil? && stored == verifier(text, salt.unpack1('m'), rounds.to_i)
  end

  private

  def role?
    sql("SELECT 1 FROM pg_roles WHERE rolname = '#{resource[:owner]}'") == '1'
  end

  def database?
    sql("SELECT 1 FROM pg_database WHERE datname = '#{resource[:name]}'") == '1'
  end

  # RFC 5802, in the form that Postgres stores.
  def verifier(text, salt, rounds)
    salted = OpenSSL::KDF.pbkdf2_hmac(text.unicode_normalize(:nfkc), salt: salt, iterations: rounds, length: 32,
                                                                     hash: 'SHA256')
    client, server = ['Client Key', 'Server Key'].map { |name| OpenSSL::HMAC.digest('SHA256', salted, name) }
    salt, stored, server = [salt, OpenSSL::Digest.digest('SHA256', client), server].map { |it| [it].pack('m0') }
    "SCRAM-SHA-256$#{rounds}:#{salt}$#{stored}:#{server}"
  end

  def sql(statements)
    Tempfile.create('flyloft-sql') do |file|
      file.syswrite(statements)
      line = [command(:psql), '-XAtq', '-v', 'ON_ERROR_STOP=1', '-v', 'VERBOSITY=terse', '-p', resource[:port]]
      execute(line, uid: 'postgres', gid: 'postgres', cwd: '/', stdinfile: file.path, failonfail: true, combine: true)
        .to_s.strip
    end
  end
end
