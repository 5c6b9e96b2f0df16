# frozen_string_literal: true

require 'puppet/indirector/facts/json'
require 'puppet/indirector/report/processor'

module Flyloft
  # Postgres takes the place of the files that a stock server keeps for facts and reports.
  module Inventory
    # For the routes that Puppet still answers, such as /puppet/v4/catalog.
    module Facts
      # Facts that were stored before Flyloft came are still on disk.
      def find(request)
        json = Flyloft.bridge.find_facts(request.key)
        json ? Puppet::Node::Facts.convert_from('json', json) : super
      end

      def save(request)
        return if Flyloft.bridge.stored_by_java?

        Flyloft.bridge.save_facts(request.key, request.environment.to_s, request.instance.render('json'))
      rescue Puppet::Network::FormatHandler::FormatError
        super
      end
    end

    # A report that Java could not read is still the business of `store`.
    module Processor
      private

      def reports
        Flyloft.bridge.stored_by_java? ? super - ['store'] : super
      end
    end

    Puppet::Node::Facts::Json.prepend(Facts)
    Puppet::Transaction::Report::Processor.prepend(Processor)
  end
end
