# frozen_string_literal: true

require 'json'
require 'tempfile'
require_relative 'failure'

module FlyloftNode
  # Replaces a file whole, or leaves the old one as it was.
  module AtomicFile
    # The block fills the new file, and may raise to keep the old one.
    def self.replace(path, mode)
      directory = File.dirname(path)
      file = Tempfile.create(".#{File.basename(path)}.", directory).binmode
      yield file
      file.chmod(mode)
      file.fsync
      file.close
      File.rename(file.path, path)
      File.open(directory, &:fsync) unless Gem.win_platform?
    ensure
      discard(file) if file
    end

    def self.write_json(path, value, mode = 0o600)
      replace(path, mode) do |file|
        file.puts(JSON.pretty_generate(value))
        file.flush
        raise Failure, "#{path} would not read back as it was written" unless read_json(file.path) == value
      end
    end

    # Nil if the file is missing or holds no JSON object.
    def self.read_json(path)
      value = JSON.parse(File.read(path, encoding: 'bom|utf-8'))
      value if value.is_a?(Hash)
    rescue Errno::ENOENT, JSON::ParserError
      nil
    end

    def self.discard(file)
      file.close
    ensure
      File.unlink(file.path) if File.exist?(file.path)
    end
    private_class_method :discard
  end
end
