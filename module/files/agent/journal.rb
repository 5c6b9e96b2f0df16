# frozen_string_literal: true

require 'fileutils'
require_relative 'run'

module FlyloftAgent
  # A directory for each run that this node was ever given. Making it is what allows a run, once.
  class Journal
    TOKEN = /\A\h{8}(-\h{4}){3}-\h{12}\z/.freeze
    REMEMBERED = 90 * 86_400

    def initialize(state_dir)
      @runs = File.join(state_dir, 'runs')
      # A job's user must be able to reach its task's files, and nobody to swap them.
      { state_dir => 0o711, File.join(state_dir, 'tasks') => 0o711, @runs => 0o700 }.each { |dir, mode| own(dir, mode) }
      @lock = File.open(File.join(state_dir, 'lock'), 'w', 0o600)
      raise Refusal, "another agent uses #{state_dir}" unless @lock.flock(File::LOCK_EX | File::LOCK_NB)

      @open = all.reject(&:closed?).to_h { |run| [run.token, run] }
    end

    def open_runs
      @open.values
    end

    def find(token)
      @open[token]
    end

    # Nil for a run that it has had before. A server that offers that again is told how it ended.
    def add(token)
      return unless TOKEN.match?(token)

      run = @open[token] ||= Run.new(File.join(@runs, token))
      return if File.exist?(run.directory)

      Dir.mkdir(run.directory, 0o700)
      File.open(@runs, &:fsync)
      run
    end

    # Not while it is still being ended.
    def close(run)
      @open.delete(run.token).close if run.result
    end

    def prune
      all.each do |run|
        FileUtils.rm_rf(run.directory) if run.closed? && File.mtime(run.directory) < Time.now - REMEMBERED
      end
    end

    private

    def own(directory, mode)
      FileUtils.mkdir_p(directory, mode: mode)
      stat = File.stat(directory)
      raise Refusal, "#{directory} must belong to the agent's user alone" if !stat.owned? || stat.world_writable?

      File.chmod(mode, directory)
    end

    def all
      Dir.children(@runs).grep(TOKEN).map { |token| Run.new(File.join(@runs, token)) }
    end
  end
end
