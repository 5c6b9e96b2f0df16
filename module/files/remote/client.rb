# frozen_string_literal: true

require 'digest'
require 'json'
require 'net/http'
require 'openssl'
require 'securerandom'

module FlyloftRemote
  # Asks a Flyloft elsewhere, for flyloft::remote's commands and, inside Puppet Server, its Hiera backend.
  class Client
    class Failure < StandardError; end

    def self.escape(text)
      URI.encode_www_form_component(text).gsub('+', '%20')
    end

    # The block gets each warning.
    def initialize(config_file, &warning)
      @config = JSON.parse(File.read(config_file, encoding: 'UTF-8'))
      @warning = warning
    end

    # What the block makes of Flyloft's answer, or of what on_error puts in its place. The block must
    # raise for a body that is no answer.
    def fetch(target, empty, &read)
      body, answer = ask(target) { |sent| [sent, read.call(sent)] }
      save(target, body) if @config['on_error'] == 'use_cache'
      answer
    rescue Failure => e
      read.call(stand_in(target, empty, e.message))
    end

    # What the block makes of the first answer that any server gives. No failure names the target, which may be secret.
    def ask(target)
      faults = @config.fetch('urls').map do |url|
        return yield get(URI(url), target)
      rescue Failure, IOError, SystemCallError, SocketError, Timeout::Error, OpenSSL::OpenSSLError => e
        "#{url}: #{e.message}"
      rescue StandardError => e
        # A parser's message would quote the answer.
        "#{url}: its answer cannot be read (#{e.class})"
      end
      raise Failure, faults.join('; ')
    end

    private

    def get(server, target)
      headers = { 'Authorization' => "Bearer #{@config.fetch('token')}", 'Accept-Encoding' => 'identity' }
      response = connection(server).start { |http| http.get("/api/v1/#{target}", headers) }
      body = response.body.to_s.dup.force_encoding(Encoding::UTF_8)
      raise Failure, "it answered #{response.code}: #{body.scrub[0, 500]}" unless response.code == '200'
      raise Failure, 'its answer was cut short' if body.bytesize < response.content_length.to_i

      body
    end

    def connection(server)
      Net::HTTP.new(server.hostname, server.port, nil).tap do |http|
        http.use_ssl = true
        http.verify_mode = OpenSSL::SSL::VERIFY_PEER
        http.cert_store = OpenSSL::X509::Store.new.tap do |store|
          @config['ca_file'] ? store.add_file(@config['ca_file']) : store.set_default_paths
        end
        http.open_timeout = http.read_timeout = @config.fetch('timeout')
        http.max_retries = 0
      end
    end

    def stand_in(target, empty, why)
      case @config.fetch('on_error')
      when 'continue' then body = empty
      when 'use_cache' then body = saved(target)
      end
      raise Failure, "Flyloft gave no #{target}, and nothing stands in for it. #{why}" unless body

      @warning.call("Flyloft gave no #{target}, so #{body.equal?(empty) ? 'an empty' : 'the last good'} one " \
                    "stands in. #{why}")
      body
    end

    def file(target)
      File.join(@config.fetch('cache_dir'), Digest::SHA256.hexdigest(target))
    end

    def saved(target)
      File.read(file(target), encoding: 'UTF-8')
    rescue SystemCallError
      nil
    end

    def save(target, body)
      return if saved(target) == body

      partial = "#{file(target)}.#{SecureRandom.hex(8)}"
      File.open(partial, 'wb', 0o600) { |out| out.write(body) && out.fsync }
      File.rename(partial, file(target))
    rescue SystemCallError, IOError => e
      @warning.call("Flyloft's answer for #{target} cannot be saved: #{e.message}")
      File.unlink(partial) if File.exist?(partial)
    end
  end
end
