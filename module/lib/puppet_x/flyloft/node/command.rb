# frozen_string_literal: true

require 'open3'
require_relative 'failure'

module FlyloftNode
  # Runs a program, never through a shell.
  class Command
    # Output is parsed, so it must not be translated. Ansible insists on UTF-8.
    LOCALE = { 'LC_ALL' => 'C.UTF-8', 'LANGUAGE' => nil }.freeze
    # A daemon that the program has started may hold its pipes open for good.
    LINGER = 5

    Outcome = Struct.new(:program, :status, :stdout, :stderr) do
      def success?
        status.zero?
      end

      # Whole lines, as half of a secret would not be redacted.
      def complaint
        said = (stderr.strip.empty? ? stdout : stderr).strip
        "#{File.basename(program)} exited with #{status}: #{said.lines.last(10).join}"
      end

      def expect(*statuses)
        statuses.include?(status) ? self : raise(Failure, complaint)
      end
    end

    # The program's full path, or nil.
    def self.find(name, *more_directories)
      directories = ENV.fetch('PATH', '').split(File::PATH_SEPARATOR).reject(&:empty?) + more_directories
      directories.map { |directory| File.join(directory, name) }.find { |it| File.file?(it) && File.executable?(it) }
    end

    # +log+ gets the output as it comes. +timeout+ is in seconds.
    def initialize(variables: {}, log: nil, timeout: nil, directory: Dir.pwd)
      @variables = LOCALE.merge(variables)
      @log = log
      @timeout = timeout
      @directory = directory
    end

    # Gives standard output, and fails unless the status is 0.
    def run(*words)
      try(*words).expect(0).stdout
    end

    def try(program, *arguments)
      # The pair keeps Ruby from giving a lone word to a shell.
      input, *pipes, process = Open3.popen3(@variables, [program, program], *arguments, chdir: @directory)
      input.close
      Outcome.new(program, *finish(program, process, pipes))
    rescue SystemCallError => e
      raise Failure, "Cannot run #{program}: #{e.message}"
    ensure
      Process.kill('KILL', process.pid) if process&.alive? && !stop(process)
      pipes&.each(&:close)
    end

    private

    def finish(program, process, pipes)
      texts = pipes.map { String.new }
      readers = pipes.zip(texts).map { |pipe, text| Thread.new { copy(pipe, text) } }
      raise Failure, "#{File.basename(program)} did not end within #{@timeout} seconds" unless process.join(@timeout)

      readers.each { |reader| reader.join(LINGER) }
      status = process.value.exitstatus || (128 + process.value.termsig)
      [status, *texts.map { |text| text.dup.force_encoding('UTF-8').scrub }]
    end

    def copy(pipe, text)
      loop do
        bytes = pipe.readpartial(65_536)
        text << bytes
        show(bytes)
      end
    rescue IOError
      nil
    end

    # An upgrade must go on when whoever watched it has gone.
    def show(bytes)
      @log&.write(bytes)
    rescue SystemCallError
      @log = nil
    end

    def stop(process)
      Process.kill('TERM', process.pid)
      process.join(LINGER)
    rescue Errno::ESRCH
      true
    end
  end
end
