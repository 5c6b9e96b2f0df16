# frozen_string_literal: true

require 'json'
require_relative '../../lib/puppet_x/flyloft/node/command'
require_relative 'parameter_type'

module FlyloftNode
  # Gives a task its parameters, and prints its result or its failure as Bolt expects them.
  module Task
    MOST_INPUT = 1 << 20

    def self.run(script)
      $stderr.sync = true
      declared = JSON.parse(File.read(script.sub(/\.rb\z/, '.json'), encoding: 'UTF-8')).fetch('parameters')
      puts JSON.generate(yield(check(declared, input)))
    rescue Failure, SystemCallError => e
      error = { kind: "flyloft/#{File.basename(script, '.rb')}", msg: e.message.scrub, details: {} }
      puts JSON.generate({ status: 'failed' }.merge(e.is_a?(Failure) ? e.result : {}, _error: error))
      exit 1
    end

    # No message shows the input, which may hold secrets.
    def self.input
      text = ($stdin.binmode.read(MOST_INPUT + 1) || +'').force_encoding('UTF-8')
      raise Failure, "The parameters have more than #{MOST_INPUT} bytes" if text.bytesize > MOST_INPUT
      raise Failure, 'The parameters are not UTF-8' unless text.valid_encoding?

      given = text.strip.empty? ? {} : JSON.parse(text.delete_prefix("\uFEFF"))
      given.is_a?(Hash) ? given.compact : raise(JSON::ParserError)
    rescue JSON::ParserError
      raise Failure, 'The parameters must be one JSON object on standard input'
    end

    # Bolt applies the metadata's types and defaults, but the job agent does not.
    def self.check(declared, given)
      unknown = (given.keys - declared.keys).grep_v(/\A_/)
      raise Failure, "This task has no parameter #{unknown.first.inspect}" unless unknown.empty?

      declared.to_h do |name, rules|
        value = given.fetch(name) { rules['default'] }
        next [name, value] if ParameterType.parse(rules.fetch('type')).call(value)

        raise Failure, value.nil? ? "'#{name}' is missing" : "'#{name}' must be of the type #{rules['type']}"
      end
    end
    private_class_method :input, :check
  end
end
