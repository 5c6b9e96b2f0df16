# frozen_string_literal: true

require_relative 'common'

module FlyloftAgent
  # What one parameter or variable may hold on this node. The server's JobParameter checks the same.
  class Parameter
    KEYS = %w[type min max pattern values preset optional sensitive].freeze
    LONGEST = 65_536
    TEXT = ->(value) { value.is_a?(String) && value.valid_encoding? && !value.include?("\0") }
    TYPES = {
      'string' => TEXT,
      'enum' => TEXT,
      'integer' => ->(value) { value.is_a?(Integer) && value.bit_length < 64 },
      'float' => ->(value) { value.is_a?(Numeric) && value.to_f.finite? },
      'boolean' => ->(value) { [true, false].include?(value) },
      'array' => ->(value) { value.is_a?(Array) && value.all?(&TEXT) },
      'object' => ->(value) { value.is_a?(Hash) }
    }.freeze

    # The given values with the presets, if all pass.
    def self.check_all(declared, given)
      FlyloftAgent.refuse_any(given.keys - declared.keys, 'This node does not allow')
      declared.each_with_object({}) do |(name, rules), values|
        parameter = new(name, rules)
        value = given.fetch(name) { rules['preset'] }
        values[name] = parameter.check(value) unless value.nil? && rules['optional'] == true
      end
    end

    # A misspelt rule must not pass for none.
    def initialize(name, rules)
      @name = name
      @rules = rules.compact
      insist(TYPES.key?(@rules['type']) && (@rules.keys - KEYS).empty?, 'has faulty rules')
    end

    def check(value)
      insist(!value.nil?, 'is missing')
      insist(TYPES.fetch(@rules['type']).call(value), "must be of the type #{@rules['type']}")
      insist(JSON.generate(value).bytesize <= LONGEST, "has more than #{LONGEST} bytes")
      if @rules['type'] == 'enum' || @rules.key?('values')
        insist(Array(@rules['values']).include?(value), "must be one of #{@rules['values']}")
      end
      check_size(value)
      check_pattern(value) if @rules.key?('pattern')
      value
    end

    private

    def check_size(value)
      return unless @rules.key?('min') || @rules.key?('max')

      size, what = value.is_a?(Numeric) ? [value, 'must be'] : [value.length, 'must have a length of']
      insist(size >= @rules.fetch('min', size), "#{what} at least #{@rules['min']}")
      insist(size <= @rules.fetch('max', size), "#{what} at most #{@rules['max']}")
    end

    def check_pattern(value)
      whole = /\A#{Regexp.new(@rules['pattern'])}\z/
      insist(Array(value).all? { |each| whole.match?(each) }, "must match #{@rules['pattern']}")
    end

    def insist(holds, otherwise)
      raise Refusal, "On this node, '#{@name}' #{otherwise}" unless holds
    end
  end
end
