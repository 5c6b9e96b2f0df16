# frozen_string_literal: true

require 'net/http'
require 'openssl'
require_relative 'puppet_agent'

module FlyloftNode
  # The server that takes a task's results.
  class Console
    TRIES = 3
    BUSY = %w[429 502 503 504].freeze
    FAULTS = [OpenSSL::SSL::SSLError, SocketError, SystemCallError, IOError, Timeout::Error, Net::ProtocolError,
              Net::HTTPBadResponse].freeze

    # Made before the work, so that a faulty address does not waste a scan.
    def initialize(given)
      @url = address(given.fetch('console_url'))
      @token = given.fetch('ingest_token') or raise Failure, "'console_url' needs 'ingest_token'"
      @settings = PuppetAgent.settings('certname', 'localcacert')
    end

    def certname
      @settings.fetch('certname')
    end

    def post(path, document)
      answer = persist { send_once(@url.path.chomp('/') + path, JSON.generate(document)) }
      return if answer.is_a?(Net::HTTPSuccess)

      said = answer.body.to_s.dup.force_encoding('UTF-8').scrub.gsub(@token, '[redacted]')[0, 500]
      raise Failure, "#{@url.host} answered #{answer.code} to #{path}: #{said}"
    rescue *FAULTS => e
      raise Failure, "Cannot post to #{@url.host}:#{@url.port}: #{e.message}"
    end

    private

    def address(text)
      url = URI.parse(text)
      local = url.is_a?(URI::HTTP) && %w[localhost 127.0.0.1 ::1].include?(url.hostname)
      return url if (local || url.is_a?(URI::HTTPS)) && !url.host.to_s.empty? && !(url.userinfo || url.query)

      raise URI::InvalidURIError
    rescue URI::InvalidURIError
      raise Failure, "'console_url' must be like https://puppet.example.com:8140. Only localhost may use http"
    end

    def persist
      (TRIES - 1).times do
        answer = yield
        return answer unless BUSY.include?(answer.code)

        sleep (answer['Retry-After'] || 5).to_i.clamp(0, 60)
      end
      yield
    end

    def send_once(path, body)
      Net::HTTP.start(@url.hostname, @url.port, use_ssl: @url.scheme == 'https', cert_store: trusted,
                                                open_timeout: 30, read_timeout: 120) do |http|
        http.post(path, body, 'Content-Type' => 'application/json', 'Authorization' => "Bearer #{@token}")
      end
    end

    # Puppet Server's port has a certificate of Puppet's CA, and a proxy before it may have a public one.
    def trusted
      OpenSSL::X509::Store.new.tap do |store|
        store.set_default_paths
        store.add_file(@settings['localcacert']) if File.exist?(@settings.fetch('localcacert'))
      end
    end
  end
end
