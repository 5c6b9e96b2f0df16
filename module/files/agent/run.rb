# frozen_string_literal: true

require 'fileutils'
require_relative 'common'

module FlyloftAgent
  # One run's files: its output until a server has it, and how it ended. The agent and the run's
  # supervisor share nothing else, so either can stop without the other.
  class Run
    STREAMS = %w[stdout stderr].freeze
    PIECE = 32_768
    UNFINISHED_CHARACTER = /(?:[\xC2-\xDF]|[\xE0-\xEF][\x80-\xBF]?|[\xF0-\xF4][\x80-\xBF]{0,2})\z/n.freeze

    attr_reader :directory

    def initialize(directory)
      @directory = directory
      @sent = Hash.new(0)
    end

    def token
      File.basename(directory)
    end

    def file(name)
      File.join(directory, name)
    end

    def task_directory
      File.expand_path("../../tasks/#{token}", directory)
    end

    # Held from before the supervisor starts until it ends.
    def lock
      File.open(file('lock'), 'w', 0o600) { |lock| yield lock if lock.flock(File::LOCK_EX | File::LOCK_NB) }
    end

    def abandoned?
      lock { result.nil? }
    end

    def cancel
      FileUtils.touch(file('cancel'))
    end

    def cancelled?
      File.exist?(file('cancel'))
    end

    def finish(state, message, exit_code: nil, cut: false)
      ending = { state: state, message: Run.text(message)[0, 900], exit_code: exit_code, cut: cut }
      FlyloftAgent.write_durably(file('result'), JSON.generate(ending))
    end

    def result
      JSON.parse(File.read(file('result'), encoding: 'UTF-8')) if File.exist?(file('result'))
    end

    # What the server has not had yet, or nil. The result is read first, as output ends before it.
    def news
      ending = result
      report = STREAMS.to_h { |stream| [stream, piece(stream, ending)] }
      whole = report.all? { |stream, piece| piece[:to] >= size(stream) }
      return report.merge('end' => ending) if ending && whole

      report if report.each_value.any? { |piece| piece[:to] > piece[:from] }
    end

    # Whether the server is somewhere else than it was. It may be further on, or further back.
    def acknowledge(receipt)
      before = @sent.dup
      STREAMS.each { |stream| @sent[stream] = Integer(receipt.fetch(stream)) }
      STREAMS.any? { |stream| @sent[stream] != before[stream] }
    end

    def behind?
      STREAMS.any? { |stream| size(stream) - @sent[stream] >= PIECE }
    end

    # The output is not redacted here, so it goes as soon as it can.
    def close
      FileUtils.rm_rf([task_directory, *STREAMS.map { |stream| file(stream) }])
      FileUtils.touch(file('closed'))
    end

    def closed?
      File.exist?(file('closed'))
    end

    def self.text(bytes)
      bytes.dup.force_encoding('UTF-8').scrub.tr("\0", "\uFFFD")
    end

    private

    def size(stream)
      File.size?(file(stream)) || 0
    end

    def piece(stream, ending)
      from = @sent[stream]
      bytes = (File.binread(file(stream), PIECE, from) if size(stream) > from) || ''.b
      bytes = bytes.sub(UNFINISHED_CHARACTER, '') unless ending && from + bytes.size == size(stream)
      { from: from, to: from + bytes.size, text: Run.text(bytes) }
    end
  end
end
