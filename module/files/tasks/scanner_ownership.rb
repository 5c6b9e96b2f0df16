# frozen_string_literal: true

require 'fileutils'
require 'time'
require_relative '../../lib/puppet_x/flyloft/node/atomic_file'

module FlyloftNode
  # Installs and removes a scanner. A marker is the only authority to change one that is there.
  class ScannerOwnership
    DIRECTORY = '/var/lib/flyloft-scanners'

    def initialize(scanner, instance)
      @scanner = scanner
      @instance = instance
      @path = File.join(DIRECTORY, "#{scanner.name}.json")
    end

    def install
      exclusively { put([]) unless @scanner.program }
    end

    def upgrade
      exclusively { put(owned? ? marker['installed'] : []) if owned? || !@scanner.program }
    end

    def uninstall
      exclusively do
        next unless owned?

        @scanner.remove(marker['installed'])
        File.delete(@path)
      end
    end

    def report
      present = !@scanner.program.nil?
      ownership = present ? 'external' : 'none'
      { present: present, ownership: owned? ? 'flyloft' : ownership, version: present ? @scanner.version : '',
        ownership_marker: marker }
    end

    private

    def owned?
      marker['console_instance'] == @instance && marker['installed'].is_a?(Array) && @scanner.ours?(marker['installed'])
    end

    # One that another user could have written counts for nothing.
    def marker
      status = File.lstat(@path)
      (AtomicFile.read_json(@path) if status.file? && status.owned? && (status.mode & 0o077).zero?) || {}
    rescue Errno::ENOENT
      {}
    end

    def put(earlier)
      installed = @scanner.install(earlier)
      AtomicFile.write_json(@path, { 'component' => @scanner.name, 'console_instance' => @instance,
                                     'installed' => installed, 'installed_at' => Time.now.utc.iso8601 })
    end

    def exclusively
      FileUtils.mkdir_p(DIRECTORY, mode: 0o700)
      File.open(DIRECTORY) do |directory|
        directory.flock(File::LOCK_EX)
        yield
      end
    end
  end
end
