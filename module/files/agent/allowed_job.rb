# frozen_string_literal: true

require_relative 'parameter'

module FlyloftAgent
  # A server's request, held against the node's own definition. Only the latter says what runs.
  class AllowedJob
    ACTION = %w[kind command task task_environment user].freeze
    KEYS = (ACTION + %w[name description version time_limit parameters variables sha256]).freeze
    PUPPET_PARAMETERS = { 'environment' => /\A\w+\z/, 'tags' => /\A\w[\w:.-]*\z/ }.freeze

    attr_reader :parameters, :variables, :time_limit

    def initialize(config, work)
      asked = work.fetch('definition')
      @own = config.job(asked.fetch('name')).compact
      compare(asked)
      @parameters = Parameter.check_all(@own.fetch('parameters', {}), work.fetch('parameters'))
      @variables = Parameter.check_all(@own.fetch('variables', {}), work.fetch('variables')).transform_values(&:to_s)
      @time_limit = [Integer(asked.fetch('time_limit')), Integer(@own.fetch('time_limit', 3600))].min
    end

    %w[kind task user sha256].each { |key| define_method(key) { @own[key] } }

    def task_environment
      @own.fetch('task_environment', 'production')
    end

    # A parameter is a whole word, or for an array several, and is never read again.
    def command
      program, *words = @own.fetch('command')
      raise Refusal, 'On this node, the command does not begin with a full path' unless program.start_with?('/')

      words.each_with_object([program]) do |word, all|
        name = word[/\A\{\{(.*)\}\}\z/, 1]
        all.concat(name ? Array(@parameters[name]).map(&:to_s) : [word])
      end
    end

    def puppet_arguments
      options = PUPPET_PARAMETERS.flat_map do |name, form|
        values = Array(@parameters[name])
        raise Refusal, "'#{name}' holds what Puppet does not take there" unless values.all?(form)

        values.empty? ? [] : ["--#{name}=#{values.join(',')}"]
      end
      # Without noop, the node's own puppet.conf decides.
      options << (@parameters['noop'] ? '--noop' : '--no-noop') if @parameters.key?('noop')
      %w[agent --onetime --no-daemonize --verbose --detailed-exitcodes --no-usecacheonfailure --no-splay
         --color=false --waitforlock=5] + ["--maxwaitforlock=#{time_limit}"] + options
    end

    private

    def compare(asked)
      FlyloftAgent.refuse_any(@own.keys - KEYS, "This node's definition has the unknown key")
      differing = ACTION.find do |key|
        usual = 'production' if key == 'task_environment'
        @own.fetch(key, usual) != (asked[key] || usual)
      end
      raise Refusal, "This node's definition has another #{differing}" if differing
    end
  end
end
