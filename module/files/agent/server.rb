# frozen_string_literal: true

require 'net/http'
require 'openssl'
require 'zlib'
require_relative 'common'

module FlyloftAgent
  # Talks to any one of the servers, and moves to the next when that fails.
  class Server
    ROOT = '/flyloft/agent/v1'
    # A server sends something every 40 seconds.
    SILENCE = 100

    # Any failure to get an answer, as apart from one of the node's own.
    class Away < StandardError; end

    # An answer other than 200.
    class Unexpected < Away
      attr_reader :status

      def initialize(response, body = '')
        @status = response.code.to_i
        super("#{response.code} #{body.to_s.dup.force_encoding('UTF-8').scrub[0, 300]}")
      end
    end

    FAILURES = [IOError, SystemCallError, SocketError, Timeout::Error, OpenSSL::OpenSSLError,
                Net::HTTPBadResponse, Net::ProtocolError, Zlib::Error].freeze

    def initialize(config)
      @config = config
      @urls = config.servers.shuffle
    end

    def to_s
      (@http ? "#{@http.address}:#{@http.port}" : @urls.first).to_s
    end

    # Yields at each ring, until the stream ends. It has a connection of its own.
    def listen(&ring)
      url = @urls.first
      connect(url).start do |http|
        http.request_get("#{ROOT}/events", 'Accept' => 'text/event-stream', 'Accept-Encoding' => 'identity') do |stream|
          raise Unexpected, stream unless stream.code == '200'

          FlyloftAgent.log("connected to #{url}")
          read_events(stream, &ring)
        end
      end
    rescue *FAILURES => e
      raise Away, e.message
    ensure
      @urls = @urls.rotate if @urls.first == url
    end

    def post(path, body)
      JSON.parse(request(Net::HTTP::Post.new("#{ROOT}/#{path}", 'Content-Type' => 'application/json'),
                         JSON.generate(body)), max_nesting: false)
    rescue JSON::ParserError
      raise Away, 'its answer is not JSON'
    end

    def get(path, query, type)
      request(Net::HTTP::Get.new("#{path}?#{URI.encode_www_form(query)}", 'Accept' => type))
    end

    def hang_up
      @http.finish if @http&.started?
      @http = nil
    end

    def leave
      hang_up
      @urls = @urls.rotate if @urls.first == @url
    end

    private

    def read_events(stream)
      unread = +''
      stream.read_body do |chunk|
        yield if (unread << chunk).include?('event: work')
        unread = unread.rpartition("\n").last
      end
    end

    def request(message, body = nil)
      @http ||= connect(@url = @urls.first).start
      response = @http.request(message, body)
      response.code == '200' ? response.body : raise(Unexpected.new(response, response.body))
    rescue *FAILURES => e
      raise Away, e.message
    end

    # The files are read each time, as Puppet renews them.
    def connect(url)
      Net::HTTP.new(url.hostname, url.port, nil).tap do |http|
        http.use_ssl = true
        http.verify_mode = OpenSSL::SSL::VERIFY_PEER
        http.cert_store = trusted
        http.cert = OpenSSL::X509::Certificate.new(File.read(@config.certificate_file))
        http.key = OpenSSL::PKey.read(File.read(@config.key_file))
        http.open_timeout = 15
        http.read_timeout = SILENCE
        http.keep_alive_timeout = 20
        http.max_retries = 0
      end
    end

    def trusted
      OpenSSL::X509::Store.new.tap do |store|
        store.add_file(@config.ca_file)
        next unless @config.crl_file

        store.add_file(@config.crl_file)
        store.flags = OpenSSL::X509::V_FLAG_CRL_CHECK | OpenSSL::X509::V_FLAG_CRL_CHECK_ALL
      end
    end
  end
end
