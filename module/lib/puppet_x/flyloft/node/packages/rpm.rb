# frozen_string_literal: true

require_relative 'manager'

module FlyloftNode
  module Packages
    # What DNF, Yum and Zypper have in common.
    class Rpm < Manager
      FORMAT = '%{INSTALLTID} %{NAME} %{ARCH} %|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\n' # rubocop:disable Style/FormatStringToken

      # Of several kernels, the one that came last.
      def installed
        rows = @query.run('rpm', '-qa', '--qf', FORMAT).scan(/^(\d+) (\S+) (\S+) (\S+)$/)
        rows.sort_by { |row| row.first.to_i }.to_h { |_, name, arch, version| [[name, arch], plain(version)] }
      end

      def plain(version)
        super.sub(/\.(noarch|x86_64|aarch64|ppc64le|s390x)\z/, '')
      end

      def remove(names)
        @change.run('rpm', '--erase', *names)
      end

      # Reading the database touches its other files.
      def state_files
        ['/var/lib/rpm/{Packages,Packages.db,rpmdb.sqlite}', '/usr/lib/sysimage/rpm/{Packages.db,rpmdb.sqlite}']
      end
    end
  end
end
