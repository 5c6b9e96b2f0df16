# frozen_string_literal: true

require_relative '../../lib/puppet_x/flyloft/node/packages'

module FlyloftNode
  # Finds or installs ansible-playbook.
  class Ansible
    PACKAGE = 'ansible-core'
    # Ansible does not run on Windows itself. WSL starts in the caller's directory.
    WSL = %w[wsl.exe --user root --exec].freeze

    def initialize(method)
      @method = method
      @change = Command.new(log: $stderr)
    end

    # The words that start it, or nil if it is not there.
    def command
      if @method == 'wsl'
        words = [*WSL, 'ansible-playbook']
        words if Command.find(WSL.first) && Command.new.try(*words, '--version').success?
      else
        program = Command.find('ansible-playbook', File.join(Dir.home, '.local/bin'))
        [program] if program
      end
    end

    # Gives the install step's result.
    def provide
      return { method: @method, status: 'ok', changed: false } if command

      complaints = (@method == 'auto' ? %w[package pip] : [@method]).map do |way|
        send("by_#{way}")
        return { method: way, status: 'ok', changed: true } if command

        "#{way}: it left no ansible-playbook"
      rescue Failure => e
        "#{way}: #{e.message}"
      end
      raise Failure.new("Ansible is not installed. #{complaints.join('; ')}", method: @method)
    end

    private

    def by_package
      manager = Packages.manager(log: $stderr)
      manager.refresh
      manager.install(PACKAGE => nil)
    end

    def by_pip
      @change.run(Command.find('pip3') || 'pip', 'install', '--user', '--no-input', PACKAGE)
    end

    def by_pipx
      @change.run('pipx', 'install', PACKAGE)
    end

    def by_wsl
      @change.run(*WSL, 'apt-get', '-q', 'update')
      @change.run(*WSL, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', '-y', 'install', PACKAGE)
    end

    def by_skip
      raise Failure, 'nothing was tried'
    end
  end
end
