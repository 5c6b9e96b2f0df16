# frozen_string_literal: true

# read.rb QUESTIONS ANSWERS   Answers each ["yaml" | "json" | "glob", text] as Puppet's backends would.
require 'json'
require 'pathname'

# Loading all of Puppet would take most of the test's time.
module Puppet
  class Error < RuntimeError
    def initialize(message, _cause = nil)
      super(message)
    end
  end

  module Util; end
end
require 'puppet/util/yaml'

# JRuby 9.3 rounds some floats when it prints them.
Exact = Struct.new(:float) do
  def to_json(*)
    java.lang.Double.new(float).toString
  end
end

def text_keys(hash)
  hash.transform_keys { |key| key.is_a?(Symbol) ? key.to_s : key }
end

# In the JSON of Values.java. Throws :unfit at what Puppet's RichData, or JSON, does not take.
def data(value, depth = 0)
  throw :unfit if depth > 50
  case value
  when Hash then { '__ptype' => 'Hash', '__pvalue' => pairs(value, depth) }
  when Array then value.map { |element| data(element, depth + 1) }
  when Float then value.finite? ? Exact.new(value) : throw(:unfit)
  when String then value.encoding == Encoding::BINARY || !value.valid_encoding? ? throw(:unfit) : value
  when Integer, true, false, nil then value
  else throw :unfit
  end
end

def pairs(hash, depth)
  text_keys(hash).flat_map do |key, value|
    throw :unfit unless key.is_a?(String) || key.is_a?(Numeric)
    [data(key), data(value, depth + 1)]
  end
end

# Each key with a list of its value, which is empty if it is unfit. Nil if the file fails.
def keys(kind, text)
  read = kind == 'json' ? JSON.parse(text) : Puppet::Util::Yaml.safe_load(text, [Symbol]) || {}
  return unless read.is_a?(Hash)

  named = text_keys(read).select { |key, _| key.is_a?(String) && key.valid_encoding? }
  named.transform_values { |value| catch(:unfit) { [data(value)] } || [] }
rescue StandardError, java.lang.RuntimeException
  nil
end

answers = JSON.parse(File.read(ARGV[0], encoding: 'utf-8')).map do |kind, text|
  kind == 'glob' ? Pathname.glob(text).reject(&:directory?).map(&:to_s).uniq : keys(kind, text)
end
File.write(ARGV[1], JSON.generate(answers, max_nesting: false))
