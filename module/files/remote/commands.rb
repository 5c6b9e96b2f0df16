# frozen_string_literal: true

require_relative 'client'

module FlyloftRemote
  # What Puppet Server runs with a certname. It logs their standard error, and takes any status but 0 for a no.
  class Commands
    def self.run(command, config_file, certname)
      abort "Usage: #{command} CERTNAME" if certname.to_s.empty?
      new(Client.new(config_file) { |text| warn(text) }, Client.escape(certname)).public_send(command)
    rescue Client::Failure => e
      abort e.message
    end

    def initialize(client, escaped_certname)
      @client = client
      @node = escaped_certname
    end

    def enc
      yaml = @client.fetch("enc/#{@node}", "---\nclasses: {}\n") do |body|
        body.match?(/\A---\nclasses:/) ? body : raise(Client::Failure, 'its answer is no classification')
      end
      $stdout.binmode.write(yaml)
    end

    # Only the data, so that a manifest finds it where it would on Flyloft's own server.
    def external_data
      data = @client.fetch("external-data/#{@node}", '{"data": {}}') do |body|
        JSON.parse(body, max_nesting: false).fetch('data')
      end
      puts JSON.generate(data, ascii_only: true, max_nesting: false)
    end

    # Any other password stays on this machine.
    def autosign
      attribute = OpenSSL::X509::Request.new($stdin.read).attributes.find { |each| each.oid == 'challengePassword' }
      challenge = attribute ? attribute.value.value.first.value.to_s.strip : ''
      exit 1 unless challenge.start_with?('flyloft-')

      target = "autosign/#{Client.escape(challenge)}?certname=#{@node}"
      @client.ask(target) { |body| JSON.parse(body).fetch('certname') }
    end
  end
end
