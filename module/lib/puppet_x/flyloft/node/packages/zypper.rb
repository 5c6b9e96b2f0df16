# frozen_string_literal: true

require_relative 'rpm'

module FlyloftNode
  module Packages
    # The SUSE family. A lock is one of Zypper's own.
    class Zypper < Rpm
      ZYPPER = %w[zypper --non-interactive --no-refresh].freeze
      REBOOT_NEEDED = 102

      def refresh
        @change.run('zypper', '--non-interactive', 'refresh')
      end

      def updates
        fixes = fixed_packages
        listed('list-updates').map do |element|
          name, arch, current, available = %w[name arch edition-old edition].map { |key| element[key].to_s }
          security = fixes.include?(name) || fixes.include?("#{name}.#{arch}")
          Update.new(name, arch, current, available, element.elements['source']['alias'], security)
        end
      end

      def upgrade(updates)
        change('update', *updates&.map { |update| "#{update.name}.#{update.arch}" })
      end

      def install(versions)
        change('install', '--oldpackage', '--no-recommends', *versions.map { |package| package.compact.join('=') })
      end

      def locks
        @query.run(*ZYPPER, 'locks').scan(/^ *\d+ *\| (\S+) +\| package /).flatten
      end

      def lock(names)
        change('addlock', *names)
      end

      def unlock(names)
        change('removelock', *names)
      end

      def reboot_status
        status = @query.try(*ZYPPER, 'needs-rebooting').status
        { 0 => 'not_required', REBOOT_NEEDED => 'required' }.fetch(status, 'unknown')
      end

      def state_files
        super + ['/var/cache/zypp/solv/[^@]*/solv', '/etc/zypp/{locks,repos.d/*}', '/run/reboot-needed']
      end

      private

      def change(*words)
        @change.try(*ZYPPER, *words).expect(0, REBOOT_NEEDED)
      end

      def listed(*words)
        require 'rexml/document'
        REXML::Document.new(@query.run(*ZYPPER, '--xmlout', *words)).get_elements('stream/update-status/*/update')
      rescue REXML::ParseException
        raise Failure, "zypper #{words.first} gave no XML"
      end

      # A patch conflicts with the versions that it mends, by name or by name.arch.
      def fixed_packages
        patches = listed('list-patches', '--category', 'security').map { |patch| patch['name'] }
        return [] if patches.empty?

        @query.run(*ZYPPER, 'info', '--type', 'patch', *patches).scan(/(\S+) < \S/).flatten
      end
    end
  end
end
