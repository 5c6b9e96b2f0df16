# frozen_string_literal: true

require 'digest'
require_relative 'atomic_file'

module FlyloftNode
  # The two documents that say what a platform lock should be, and what it is. Neither has a date, so that a node
  # in which nothing changes rewrites neither.
  class LockManifests
    def initialize(directory, contract)
      @directory = directory
      @contract = canonical(contract)
      @sha256 = Digest::SHA256.hexdigest(JSON.generate(@contract))
    end

    def desired
      canonical('schema_version' => 1, 'kind' => 'desired', 'desired' => @contract, 'desired_sha256' => @sha256)
    end

    def observed(observation)
      canonical('schema_version' => 1, 'kind' => 'observed', 'observed' => observation, 'desired_sha256' => @sha256)
    end

    def drift(document)
      AtomicFile.read_json(path(document)) == document ? [] : ["#{path(document)} is out of date"]
    end

    def write(document)
      AtomicFile.write_json(path(document), document)
    end

    private

    def path(document)
      File.join(@directory, "#{document.fetch('kind')}.json")
    end

    # No list in these documents has an order that means anything.
    def canonical(value)
      case value
      when Hash then value.sort_by(&:first).to_h.transform_values { |each| canonical(each) }
      when Array then value.map { |each| canonical(each) }.sort_by { |each| JSON.generate(each) }
      else value
      end
    end
  end
end
