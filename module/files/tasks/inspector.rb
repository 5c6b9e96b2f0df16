# frozen_string_literal: true

require 'json'
require_relative '../../lib/puppet_x/flyloft/node/command'

module FlyloftNode
  # Puppet Inspector's own JSON, as findings. It has no release to pin, so it is never installed.
  class Inspector
    STATUSES = { 'passed' => 'pass', 'failed' => 'fail', 'manual' => 'warn', 'skipped' => 'not-applicable' }.freeze

    def initialize(program)
      @program = program
      raise Failure, "There is no #{program}, and this task does not install it" unless File.executable?(program)
    end

    def version
      Command.new.try(@program, '--version').stdout[/\d+\.\d+\S*/]
    end

    # A failed control may give any exit status, so only the report counts.
    def scan(profile)
      raise Failure, "The profile #{profile} cannot be read" unless File.readable?(profile)

      outcome = Command.new.try(@program, 'exec', '--local', '--format', 'json', profile)
      report = parse(outcome.stdout) or raise Failure, "There is no report. #{outcome.complaint}"
      report['controls'].map do |control|
        finding(control).merge(benchmark_id: report['profile'] || File.basename(profile), profile_id: report['version'])
      end
    end

    private

    def parse(text)
      report = JSON.parse(text)
      report if report.is_a?(Hash) && report['controls'].is_a?(Array) && report['controls'].all?(Hash)
    rescue JSON::ParserError
      nil
    end

    def finding(control)
      reasons = Array(control['checks']).grep(Hash).reject { |check| check['passed'] }.map { |check| check['reason'] }
      { control_id: control['id'] || 'unknown', status: STATUSES.fetch(control['status'], 'error'),
        severity: severity(control['impact']), message: [control['error'], *reasons].compact.join('; '),
        remediation_ref: (control['refs']['cis'] if control['refs'].is_a?(Hash)) }
    end

    def severity(impact)
      return 'unknown' unless impact.is_a?(Numeric) && impact.positive?
      return 'high' if impact >= 0.7

      impact >= 0.4 ? 'medium' : 'low'
    end
  end
end
