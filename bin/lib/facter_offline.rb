# frozen_string_literal: true

module Facter
  module Util
    module Resolvers
      # Takes the place of Facter's HTTP helper in a sandbox, so that no cloud metadata address is queried.
      module Http
        def self.get_request(*)
          ''
        end

        def self.put_request(*)
          ''
        end
      end
    end
  end
end
