# frozen_string_literal: true

require 'date'
require 'tmpdir'
require 'yaml'
require_relative '../../lib/puppet_x/flyloft/node/command'

module FlyloftNode
  # A playbook for this node alone. It and its variables reach Ansible in private files, never as arguments.
  class Playbook
    KEPT_LINES = 1000
    DEEPEST = 100
    VARIABLES = { 'ANSIBLE_NOCOLOR' => '1', 'ANSIBLE_RETRY_FILES_ENABLED' => '0' }.freeze

    # Stops at once where Psych would take minutes, or run out of stack.
    class DepthLimit < Psych::Handler
      %w[sequence mapping].each do |kind|
        define_method("start_#{kind}") do |*|
          raise Failure, "It is nested more than #{DEEPEST} deep" if (@depth = @depth.to_i + 1) > DEEPEST
        end
        define_method("end_#{kind}") { @depth -= 1 }
      end
    end

    def initialize(given)
      @given = given
      @text = given.fetch('playbook').delete_prefix("\uFEFF")
      @variables = given['extra_vars'] || {}
      @variables = @variables.is_a?(Hash) ? JSON.generate(@variables) : @variables.delete_prefix("\uFEFF")
      raise Failure, "'extra_vars' must be an object" unless parse('extra_vars', @variables).is_a?(Hash)

      check_plays(parse('playbook', @text))
    end

    def run(command)
      Dir.mktmpdir('flyloft-playbook') do |directory|
        File.write(File.join(directory, 'playbook.yml'), @text, perm: 0o600)
        File.write(File.join(directory, 'vars.yml'), @variables, perm: 0o600)
        result(Command.new(variables: VARIABLES, log: $stderr, directory: directory).try(*command, *arguments))
      end
    end

    private

    # JSON first, as YAML does not take all of its escapes.
    def parse(name, text)
      JSON.parse(text)
    rescue JSON::ParserError
      parse_yaml(name, text)
    end

    def parse_yaml(name, text)
      Psych::Parser.new(DepthLimit.new).parse(text)
      YAML.safe_load(text, permitted_classes: [Date, Time, Symbol], aliases: true)
    rescue Psych::Exception, Failure, ArgumentError, TypeError => e
      raise Failure, "'#{name}' cannot be read as YAML: #{e.message.delete_prefix('(<unknown>): ')}"
    end

    def check_plays(plays)
      raise Failure, "'playbook' must be a list of plays" unless plays.is_a?(Array) && !plays.empty?

      stray = plays.index do |play|
        !(play.is_a?(Hash) && ['localhost', ['localhost']].include?(play['hosts']) && play['connection'] == 'local') ||
          play.keys.grep(/(\A|\.)(import_playbook|include)\z/).any?
      end
      raise Failure, "Play #{stray + 1} must have both 'hosts: localhost' and 'connection: local'" if stray
    end

    def arguments
      tags = { '--tags' => @given['tags'], '--skip-tags' => @given['skip_tags'] }.compact
      ['--connection=local', '--inventory=localhost,', '--extra-vars=@vars.yml', *('--check' if @given['check_mode']),
       *tags.map { |option, names| "#{option}=#{Array(names).join(',')}" }, 'playbook.yml']
    end

    def result(outcome)
      recap = outcome.stdout.scan(/^localhost +: (ok=.*)/).flatten.last.to_s.scan(/(\w+)=(\d+)/).to_h
      # A job's log has the output already. Bolt shows only the result.
      output = (outcome.stdout + outcome.stderr).lines.last(KEPT_LINES).join unless ENV.key?('FLYLOFT_JOB')
      { status: outcome.success? ? 'ok' : 'failed', exit_code: outcome.status, recap: recap.transform_values(&:to_i),
        output: output }.compact
    end
  end
end
