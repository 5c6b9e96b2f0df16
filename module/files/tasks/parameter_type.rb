# frozen_string_literal: true

require 'strscan'

module FlyloftNode
  # Makes a test of those of Puppet's types that this module's tasks declare. Loading Puppet would take a second.
  module ParameterType
    TEXT = ->(value) { value.is_a?(String) && value.valid_encoding? && !value.include?("\0") }
    TESTS = {
      'Array' => ->(value, test, least = 0) { value.is_a?(Array) && value.size >= least && value.all?(&test) },
      'Boolean' => ->(value) { [true, false].include?(value) },
      'Enum' => ->(value, *words) { words.include?(value) },
      'Hash' => ->(value) { value.is_a?(Hash) },
      'Integer' => ->(value, least, most) { value.is_a?(Integer) && value.between?(least, most) },
      'Optional' => ->(value, test) { value.nil? || test.call(value) },
      'Pattern' => ->(value, pattern) { TEXT.call(value) && pattern.match?(value) },
      'String' => ->(value, least = 0) { TEXT.call(value) && value.size >= least },
      'Variant' => ->(value, *tests) { tests.any? { |test| test.call(value) } }
    }.freeze

    def self.parse(type)
      term(StringScanner.new(type))
    end

    def self.term(scanner)
      return Integer(scanner[0]) if scanner.scan(/\d+/)
      return scanner[1] if scanner.scan(/'([^']*)'/)
      return Regexp.new(scanner[1]) if scanner.scan(%r{/((?:\\.|[^/\\])*)/})

      test = TESTS.fetch(scanner.scan(/\w+/))
      arguments = []
      arguments << term(scanner) while scanner.skip(arguments.empty? ? /\[/ : /, /)
      scanner.skip(/\]/) unless arguments.empty?
      ->(value) { test.call(value, *arguments) }
    end
    private_class_method :term
  end
end
