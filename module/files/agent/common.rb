# frozen_string_literal: true

require 'json'

# The job agent. It uses Ruby's standard library only.
module FlyloftAgent
  # The node will not, or cannot, do what it is asked. The message goes to the server.
  class Refusal < StandardError; end

  LONGEST_WAIT = 60

  def self.refuse_any(names, why)
    raise Refusal, "#{why} #{names.map { |name| "'#{name}'" }.join(', ')}" unless names.empty?
  end

  def self.log(message)
    warn "flyloft-agent: #{message.scrub.gsub(/[[:cntrl:]]/, ' ')}"
  end

  def self.now
    Process.clock_gettime(Process::CLOCK_MONOTONIC)
  end

  # At random, so that a fleet does not come back all at once.
  def self.back_off(failures)
    sleep rand(0.25..1.0) * [2**[failures, 10].min, LONGEST_WAIT].min
  end

  def self.write_durably(path, text)
    File.open("#{path}.new", 'w', 0o600) do |file|
      file.write(text)
      file.fsync
    end
    File.rename("#{path}.new", path)
    File.open(File.dirname(path), &:fsync)
  end
end
