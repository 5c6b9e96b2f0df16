# frozen_string_literal: true

require_relative '../download'
require_relative 'manager'

module FlyloftNode
  module Packages
    # Windows, where the only package is the agent that runs this code. It has no locks, and no repository that
    # could move a version.
    class Msi < Manager
      # +installer+ has the package's name, source and source_sha256.
      def initialize(installer, directory)
        super()
        @installer = installer
        @directory = directory
      end

      def installed
        { [@installer.fetch('name'), 'msi'] => Facter.value(:aio_agent_version) }
      end

      def refresh; end

      def locks
        []
      end

      # The installer replaces the running Ruby, so it waits for this run's end.
      def install(_versions)
        file = File.join(@directory, 'agent.msi')
        Download.fetch(@installer.fetch('source'), @installer.fetch('source_sha256'), file)
        package, log = [file, "#{file}.log"].map { |path| "\"#{path.tr('/', '\\').gsub("'", "''")}\"" }
        script = "Wait-Process -Id #{Process.pid} -ErrorAction SilentlyContinue; " \
                 "Start-Process msiexec.exe -Wait -ArgumentList '/qn /norestart /i #{package} /l*v #{log}'"
        Process.detach(spawn('powershell.exe', '-NoProfile', '-NonInteractive', '-EncodedCommand',
                             [script.encode('UTF-16LE')].pack('m0'), %i[in out err] => [File::NULL, 'r+']))
        :later
      end
    end
  end
end
