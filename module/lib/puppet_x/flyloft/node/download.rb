# frozen_string_literal: true

require 'digest'
require 'open-uri'
require 'openssl'
require 'timeout'
require_relative 'atomic_file'

module FlyloftNode
  # Fetches a file whose checksum is known beforehand.
  module Download
    MOST_BYTES = 1 << 30
    FAULTS = [OpenURI::HTTPError, OpenSSL::SSL::SSLError, URI::Error, SocketError, SystemCallError, IOError,
              Timeout::Error].freeze

    # Nothing is left at +path+ unless the checksum is right.
    def self.fetch(url, sha256, path)
      name = File.basename(path)
      limit = ->(size) { raise Failure, "#{name} has more than #{MOST_BYTES} bytes" if size > MOST_BYTES }
      AtomicFile.replace(path, 0o600) do |file|
        URI.parse(url).open(progress_proc: limit) { |body| IO.copy_stream(body, file) }
        found = Digest::SHA256.file(file.flush.path).hexdigest
        raise Failure, "#{name} has the SHA-256 #{found}, not #{sha256}" unless found == sha256
      end
    rescue *FAULTS => e
      raise Failure, "Cannot download #{name}: #{e.message}"
    end
  end
end
