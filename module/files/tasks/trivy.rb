# frozen_string_literal: true

require 'etc'
require 'fileutils'
require 'tmpdir'
require_relative '../../lib/puppet_x/flyloft/node/command'
require_relative '../../lib/puppet_x/flyloft/node/download'

module FlyloftNode
  # Trivy: its one pinned release, its scan, and its report as findings.
  class Trivy
    VERSION = '0.72.0'
    RELEASES = 'https://github.com/aquasecurity/trivy/releases/download'
    # Pinned here, as a checksum that lies beside a download is only as good as the download.
    ARCHIVES = {
      'x86_64' => %w[Linux-64bit bbb64b9695866ce4a7a8f5c9592002c5961cab378577fa3f8a040df362b9b2ea],
      'aarch64' => %w[Linux-ARM64 2ca2c023109c2db6b2b77366b6717291452d4531167377d95c79547f0c8e3467]
    }.freeze
    # CVE-2026-33634
    MALICIOUS = %w[0.69.4 0.69.5 0.69.6].freeze
    PROGRAM = '/usr/local/bin/trivy'
    # Variables, as an older Trivy would refuse the options.
    QUIET = { 'TRIVY_DISABLE_TELEMETRY' => 'true', 'TRIVY_SKIP_VERSION_CHECK' => 'true' }.freeze
    OFFLINE = %w[--skip-db-update --skip-java-db-update --skip-check-update --offline-scan].freeze
    SEVERITIES = { 'CRITICAL' => 'high', 'HIGH' => 'high', 'MEDIUM' => 'medium', 'LOW' => 'low' }.freeze
    CLEAN = { benchmark_id: 'trivy-vuln:clean', control_id: 'no-findings', status: 'pass', severity: 'unknown' }.freeze

    def initialize(mirror)
      @releases = (mirror || RELEASES).chomp('/')
    end

    def name
      'trivy'
    end

    def program
      Command.find('trivy', File.dirname(PROGRAM))
    end

    def version
      Command.new(variables: QUIET).run(program, '--version')[/^Version: v?(\S+)/, 1].to_s
    end

    # Gives the program's checksum, by which it is known again.
    def install(_earlier)
      Dir.mktmpdir('flyloft-trivy') do |directory|
        Command.new.run('tar', '-xzf', download(directory), '-C', directory, 'trivy')
        FileUtils.mkdir_p(File.dirname(PROGRAM))
        AtomicFile.replace(PROGRAM, 0o755) { |file| IO.copy_stream(File.join(directory, 'trivy'), file) }
      end
      fingerprint
    end

    def ours?(installed)
      File.file?(PROGRAM) && installed == fingerprint
    end

    def remove(_installed)
      File.delete(PROGRAM)
    end

    def scan(path, scanners, offline:)
      raise Failure, 'Trivy is not installed. Give install=true' unless program
      raise Failure, "Trivy #{version} is a malicious release. Treat this node as compromised" if malicious?

      Dir.mktmpdir('flyloft-trivy') do |directory|
        report = File.join(directory, 'report.json')
        Command.new(variables: QUIET, log: $stderr, directory: directory)
               .run(program, 'rootfs', '--format', 'json', '--output', report, '--no-progress', '--timeout', '1h',
                    '--scanners', scanners.join(','), *(OFFLINE if offline), path)
        findings(AtomicFile.read_json(report))
      end
    end

    private

    def malicious?
      MALICIOUS.include?(version)
    end

    def fingerprint
      ["sha256:#{Digest::SHA256.file(PROGRAM).hexdigest}"]
    end

    def download(directory)
      system, machine = Etc.uname.values_at(:sysname, :machine)
      platform, sha256 = ARCHIVES[machine]
      raise Failure, "No Trivy is pinned for #{system} on #{machine}" unless system == 'Linux' && platform

      file = "trivy_#{VERSION}_#{platform}.tar.gz"
      File.join(directory, file).tap { |path| Download.fetch("#{@releases}/v#{VERSION}/#{file}", sha256, path) }
    end

    # A report that is not understood must not pass for a clean one.
    def findings(report)
      raise Failure, "Trivy's report is not of schema 2" unless report && report['SchemaVersion'] == 2

      found = Array(report['Results']).flat_map do |result|
        Array(result['Vulnerabilities']).map { |each| vulnerability(result['Target'], each) } +
          Array(result['Misconfigurations']).map { |each| misconfiguration(result['Target'], each) }
      end
      found.empty? ? [CLEAN] : found
    end

    def vulnerability(target, found)
      fix = found['FixedVersion'] ? "fixed in #{found['FixedVersion']}" : 'no fix yet'
      finding(found).merge(benchmark_id: "trivy-vuln:#{target}", control_id: found['VulnerabilityID'], status: 'fail',
                           message: "#{found['PkgName']} #{found['InstalledVersion']} (#{fix}) #{found['Title']}".strip)
    end

    def misconfiguration(target, found)
      finding(found).merge(benchmark_id: "trivy-misconfig:#{target}", control_id: found['ID'],
                           status: found['Status'] == 'PASS' ? 'pass' : 'fail', message: found['Message'])
    end

    def finding(found)
      { severity: SEVERITIES.fetch(found['Severity'], 'unknown'), remediation_ref: found['PrimaryURL'] }
    end
  end
end
