# frozen_string_literal: true

require 'rbconfig'
require 'uri'
require 'yaml'
require_relative 'common'

module FlyloftAgent
  # The agent's settings, and the node's own list of the jobs that it allows.
  class Config
    REQUIRED = %w[servers ca_file certificate_file key_file state_dir puppet].freeze
    OPTIONAL = %w[crl_file ruby path jobs].freeze

    def initialize(path)
      @values = read(path)
      raise Refusal, "#{path} must hold a hash" unless @values.is_a?(Hash)

      FlyloftAgent.refuse_any(REQUIRED - @values.keys, "#{path} lacks")
      FlyloftAgent.refuse_any(@values.keys - REQUIRED - OPTIONAL, "#{path} has the unknown setting")
      raise Refusal, "#{path} must list servers as https://host:port" if servers.empty? || !servers.all?(URI::HTTPS)
    rescue SystemCallError, Psych::Exception, URI::Error => e
      raise Refusal, "#{path} cannot be read: #{e.message}"
    end

    %w[ca_file certificate_file key_file crl_file state_dir].each { |name| define_method(name) { @values[name] } }

    def servers
      Array(@values['servers']).map { |url| URI.parse(url) }
    end

    def puppet
      Array(@values['puppet'])
    end

    def ruby
      @values['ruby'] || RbConfig.ruby
    end

    def path
      @values['path'] || '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'
    end

    def job(name)
      jobs = @values['jobs']
      found = jobs[name] if jobs.is_a?(Hash)
      found.is_a?(Hash) ? found : raise(Refusal, "This node does not allow the job #{name}")
    end

    private

    # Whoever can write the list can run anything as this process.
    def read(path)
      File.open(path, 'r:bom|utf-8') do |file|
        unless [0, Process.euid].include?(file.stat.uid) && (file.stat.mode & 0o022).zero?
          raise Refusal, "#{path} can be written by others than the agent's user"
        end

        YAML.safe_load(file.read, aliases: true)
      end
    end
  end
end
