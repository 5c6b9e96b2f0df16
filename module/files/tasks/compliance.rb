# frozen_string_literal: true

require 'time'
require_relative 'console'

module FlyloftNode
  # Posts a scanner's findings as one batch of compliance.v1.
  class Compliance
    ADAPTER_VERSION = '1.0.0'
    # The server would refuse the whole batch for one long path in a name.
    LONGEST_NAME = 500

    def initialize(given)
      @console = Console.new(given)
    end

    # A finding is a result without its node and time. Gives the task's own result.
    def post(scanner, version, findings)
      raise Failure, "#{scanner} reported no control" if findings.empty?

      common = { node: @console.certname, timestamp: Time.now.utc.iso8601 }
      @console.post('/api/v1/compliance/results',
                    schema_version: 'compliance.v1',
                    source: { scanner: scanner, scanner_version: version, adapter_version: ADAPTER_VERSION }.compact,
                    results: findings.map { |finding| common.merge(tidy(finding)) })
      { status: 'scanned', scanner: scanner, certname: @console.certname,
        results: findings.group_by { |finding| finding[:status] }.transform_values(&:size) }
    end

    private

    def tidy(finding)
      texts = finding.transform_values { |text| text.to_s.delete("\0") }
      texts.merge(benchmark_id: texts[:benchmark_id][0, LONGEST_NAME])
           .reject { |key, text| text.empty? && %i[profile_id message remediation_ref].include?(key) }
    end
  end
end
