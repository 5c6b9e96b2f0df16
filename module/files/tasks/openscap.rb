# frozen_string_literal: true

require 'rexml/document'
require 'tmpdir'
require_relative '../../lib/puppet_x/flyloft/node/packages'

module FlyloftNode
  # OpenSCAP with the SCAP Security Guide: the distribution's packages, a scan, and its results as findings.
  class OpenScap
    # The scanner, then its content.
    PACKAGES = { 'debian' => %w[openscap-scanner ssg-debian ssg-debderived],
                 'redhat' => %w[openscap-scanner scap-security-guide],
                 'suse' => %w[openscap-utils scap-security-guide] }.freeze
    CONTENT = '/usr/share/xml/scap/ssg/content'
    # The Guide's names for systems, where they are not os-release's.
    PRODUCTS = { 'rocky' => 'rl', 'centos' => 'cs', 'sles' => 'sle', 'amzn' => 'al' }.freeze
    STATUSES = { 'pass' => 'pass', 'fixed' => 'pass', 'fail' => 'fail', 'notapplicable' => 'not-applicable',
                 'notchecked' => 'warn', 'notselected' => 'warn', 'informational' => 'warn' }.freeze
    FINDINGS = 2

    # +wanted+ is the version of the scanner's package, or nil for the distribution's present one.
    def initialize(wanted = nil)
      @wanted = wanted
    end

    def name
      'openscap'
    end

    def program
      Command.find('oscap')
    end

    def version
      Command.new.run(program, '--version')[/\(oscap\) (\S+)/, 1].to_s
    end

    # Gives the packages that are this module's: never one that was there before.
    def install(earlier)
      before = manager.versions.keys
      scanner, *content = packages
      manager.refresh
      manager.install(content.to_h { |package| [package, nil] }.merge(scanner => @wanted && manager.plain(@wanted)))
      earlier | (packages - before)
    end

    def ours?(installed)
      installed.include?(packages.first) && manager.versions.key?(packages.first)
    end

    def remove(installed)
      manager.remove(installed & packages & manager.versions.keys)
    end

    def scan(profile, datastream)
      raise Failure, 'OpenSCAP is not installed. Give install=true' unless program

      datastream ||= own_datastream
      Dir.mktmpdir('flyloft-openscap') do |directory|
        results = File.join(directory, 'results.xml')
        outcome = Command.new(log: $stderr)
                         .try(program, 'xccdf', 'eval', '--profile', profile, '--results', results, datastream)
        titles = outcome.expect(0, FINDINGS).stdout.scan(/^Title\s+(.+)\nRule\s+(\S+)/).to_h(&:reverse)
        findings(File.read(results, encoding: 'UTF-8').scrub, titles)
      end
    end

    private

    def manager
      @manager ||= Packages.manager(log: $stderr)
    end

    def packages
      PACKAGES.fetch(Packages.family, [])
    end

    # Another release's content would find every rule not applicable.
    def own_datastream
      system = File.read('/etc/os-release').scan(/^(ID|VERSION_ID)=["']?([\w.-]+)/).to_h
      id, release = system.values_at('ID', 'VERSION_ID').map(&:to_s)
      path = "#{CONTENT}/ssg-#{PRODUCTS.fetch(id, id)}#{id == 'ubuntu' ? release.delete('.') : release[/\d*/]}-ds.xml"
      File.file?(path) ? path : raise(Failure, "There is no #{path}. Give 'datastream'")
    end

    # The file repeats the whole benchmark, which REXML would take a minute to read.
    def findings(xml, titles)
      text = xml[%r{<TestResult\b.*</TestResult>}m] or raise Failure, "oscap's results have no TestResult"
      result = REXML::Document.new(text.gsub(%r{<(/?)[\w.-]+:}, '<\1')).root
      common = { benchmark_id: xml[/<Benchmark\b[^>]*?\sid="([^"]*)"/, 1],
                 profile_id: result.elements['profile']&.[]('idref') }
      rules = result.children.select { |child| child.is_a?(REXML::Element) && child.name == 'rule-result' }
      rules.map { |rule| common.merge(finding(rule, titles)) }
    rescue REXML::ParseException
      raise Failure, "oscap's results are not XML"
    end

    def finding(rule, titles)
      outcome = rule.text('result')
      { control_id: rule['idref'], status: STATUSES.fetch(outcome, 'error'), remediation_ref: rule.text('ident'),
        severity: %w[low medium high].include?(rule['severity']) ? rule['severity'] : 'unknown',
        message: titles.fetch(rule['idref'], outcome) }
    end
  end
end
