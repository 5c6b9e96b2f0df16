# frozen_string_literal: true

require 'json'
require 'shellwords'
require 'tmpdir'
require_relative '../../lib/puppet_x/flyloft/node/failure'

module FlyloftNode
  # SSH settings and keys that git has for one run.
  class GitSsh
    HOST = /\A\w[\w.-]*\z/.freeze

    # +keys+ are by host, as a hash or its JSON.
    def initialize(config, keys)
      @config = config
      @keys = keys.is_a?(String) ? JSON.parse(keys) : keys || {}
      raise JSON::ParserError unless @keys.is_a?(Hash) && @keys.keys.all?(HOST) && @keys.values.all?(String)
    rescue JSON::ParserError
      raise Failure, "'git_ssh_keys' must be a JSON object of host names and their private keys"
    end

    # Yields git's variables. The files go when the block ends, also by a signal.
    def stage
      return yield({}) unless @config || @keys.any?

      Dir.mktmpdir('flyloft-ssh') do |directory|
        hosts = @keys.map do |host, key|
          "Host #{host}\n  IdentityFile \"#{write(directory, "#{host}.key", key)}\"\n  IdentitiesOnly yes\n"
        end
        config = write(directory, 'config', [*hosts, "Host *\n", @config && clean(@config)].join)
        # With nobody to ask, ssh refuses a host whose key it does not know.
        yield('GIT_SSH_COMMAND' => ['ssh', '-F', config, '-o', 'BatchMode yes'].shelljoin)
      end
    end

    private

    def write(directory, name, text)
      File.join(directory, name).tap { |path| File.write(path, clean(text), perm: 0o600) }
    end

    # ssh refuses a key with CRLF, or without its last newline.
    def clean(text)
      "#{text.delete_prefix("\uFEFF").delete("\r").strip}\n"
    end
  end
end
