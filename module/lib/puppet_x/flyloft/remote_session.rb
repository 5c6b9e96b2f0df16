# frozen_string_literal: true

require 'json'

module Flyloft
  # Stands in for flyloft.hiera.lookup.Session outside the JVM, and asks a server with this host's certificate.
  class RemoteSession
    def self.post(question)
      url = URI::HTTPS.build(host: Puppet[:server], port: Puppet[:serverport], path: '/flyloft/lookup/v1/questions')
      headers = { 'Content-Type' => 'application/json' }
      response = Puppet.runtime[:http].post(url, JSON.generate(question), headers: headers)
      body = response.body.dup.force_encoding(Encoding::UTF_8)
      response.success? ? body : raise(Puppet::Error, "#{url} answered #{response.code}: #{body}")
    rescue StandardError => e
      # `puppet lookup` would end as silently as for a key that is absent.
      Puppet.err("Flyloft: #{e.message}")
      raise Puppet::Error, e.message
    end

    attr_reader :expressions

    def initialize
      opened = JSON.parse(self.class.post(question: 'expressions'))
      @version, @expressions = opened.values_at('version', 'expressions')
    end

    def scope(texts)
      texts
    end

    def answer(scope, key, merge)
      ask('answer', scope, key, merge: merge)
    end

    def check(scope, key, merge, value)
      ask('check', scope, key, merge: merge, value: value)
    end

    def options(scope, module_name)
      ask('options', scope, module_name)
    end

    def steps(scope, key, merge)
      ask('steps', scope, key, merge: merge)
    end

    def used_options_of(_key); end

    private

    def ask(question, scope, key, more = {})
      body = self.class.post(more.merge(question: question, version: @version, scope: scope, key: key))
      body unless body.empty?
    end
  end
end
