# frozen_string_literal: true

require_relative '../command'

module FlyloftNode
  module Packages
    Update = Struct.new(:name, :arch, :current, :available, :repo, :security)

    # A package manager. Each has:
    #
    # installed::           versions by name and architecture
    # refresh::             fetches the repositories' lists
    # updates::             what those lists offer for installed packages that are not locked, without the network
    # upgrade(updates)::    those, or with nil all that it can
    # install(versions)::   in one transaction, up or down; a version of nil is any
    # remove(names)::       fails if another package needs one
    # locks::               the names that have a lock; +lock+ and +unlock+ change them
    # reboot_status::       required, not_required or unknown
    # state_files::         patterns of the files whose change may change +updates+ or +reboot_status+
    class Manager
      VARIABLES = {}.freeze

      # +log+ gets the output of the commands that change something.
      def initialize(log: nil, timeout: nil)
        @query = Command.new(timeout: timeout)
        @change = Command.new(variables: self.class::VARIABLES, log: log)
      end

      def name
        self.class.name.split('::').last.downcase
      end

      def versions
        installed.transform_keys(&:first)
      end

      # A version as +installed+ gives it.
      def plain(version)
        version.delete_prefix('0:')
      end

      # The names whose lock holds them at the installed version.
      def held
        locks
      end
    end
  end
end
