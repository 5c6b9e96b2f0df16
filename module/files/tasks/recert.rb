# frozen_string_literal: true

require 'fileutils'
require 'yaml'
require_relative '../../lib/puppet_x/flyloft/node/atomic_file'
require_relative 'puppet_agent'

module FlyloftNode
  # Gets this node a new key and certificate, with the extensions that are asked for.
  class Recert
    CHALLENGE = '1.2.840.113549.1.9.7'
    SECTIONS = %w[custom_attributes extension_requests].freeze

    def initialize(given)
      @given = given
      @settings = PuppetAgent.settings('ssldir', 'cadir', 'csr_attributes', 'localcacert', 'hostcert',
                                       'agent_disabled_lockfile', 'agent_catalog_run_lockfile')
      @ssldir = @settings.fetch('ssldir')
    end

    def run
      check
      attributes = new_attributes
      write(attributes)
      backup = move_aside
      outcome = run_agent
      signed = File.exist?(@settings.fetch('hostcert'))
      # Until then, a later run needs the challenge.
      write(attributes.tap { |all| all['custom_attributes'].delete(CHALLENGE) }) if signed
      return { status: 'recertified', ssl_backup: backup } if signed && [0, 2].include?(outcome.status)

      trouble = signed ? 'The node has its new certificate, but its run failed' : 'The node has no certificate yet'
      raise Failure.new("#{trouble}. #{outcome.complaint}", ssl_backup: backup, signed: signed)
    end

    private

    def check
      raise Failure, "There is no directory #{@ssldir}" unless File.directory?(@ssldir)
      raise Failure, "#{@ssldir} is a link. Move what it leads to by hand" if File.symlink?(@ssldir)
      if [@settings.fetch('cadir'), File.join(@ssldir, 'ca')].any? { |ca| File.exist?(File.join(ca, 'ca_key.pem')) }
        raise Failure, 'This node is a CA, whose certificate this task does not replace'
      end
      raise Failure, 'The agent is disabled' if File.exist?(@settings.fetch('agent_disabled_lockfile'))
      raise Failure, 'A Puppet run is under way' if File.exist?(@settings.fetch('agent_catalog_run_lockfile'))
    end

    def new_attributes
      custom, extensions = old_attributes.values_at(*SECTIONS).map { |section| section || {} }
      asked = @given.compact.select { |name, _| name.start_with?('ext_') }
      custom.delete('challengePassword')
      { 'custom_attributes' => custom.merge(CHALLENGE => @given.fetch('challenge')),
        'extension_requests' => extensions.merge(asked.transform_keys { |name| name.sub('ext_', 'pp_') }) }
    end

    def old_attributes
      path = @settings.fetch('csr_attributes')
      old = (YAML.safe_load(File.read(path, encoding: 'bom|utf-8'), aliases: true) if File.exist?(path)) || {}
      return old if old.is_a?(Hash) && old.values_at(*SECTIONS).compact.all?(Hash)

      raise Failure, "#{path} is not a file of CSR attributes"
    rescue Psych::Exception => e
      raise Failure, "#{path} cannot be read: #{e.message}"
    end

    def write(attributes)
      AtomicFile.replace(@settings.fetch('csr_attributes'), 0o640) { |file| file.write(YAML.dump(attributes)) }
    end

    # The CA's certificate stays, or the agent would trust whoever answers first.
    def move_aside
      backup = "#{@ssldir}.recert-#{Time.now.utc.strftime('%Y%m%dT%H%M%S.%LZ')}"
      ca = @settings.fetch('localcacert')
      trusted = File.binread(ca) if File.exist?(ca)
      File.rename(@ssldir, backup)
      if trusted && !File.exist?(ca)
        FileUtils.mkdir_p(File.dirname(ca))
        File.binwrite(ca, trusted)
      end
      backup
    end

    def run_agent
      Command.new(log: $stderr).try(*PuppetAgent.command, 'agent', '--onetime', '--no-daemonize', '--verbose',
                                    '--detailed-exitcodes', '--no-usecacheonfailure', '--no-splay', '--color=false',
                                    '--waitforcert=5', "--maxwaitforcert=#{@given.fetch('wait')}", '--waitforlock=5')
    end
  end
end
