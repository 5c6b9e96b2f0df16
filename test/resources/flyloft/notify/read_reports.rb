# frozen_string_literal: true

# Usage: read_reports.rb FILE...
# Loads each report as Puppet does, and prints one line of JSON for it: its top-level tag and data as
# written, and the report that Puppet made of them.
require 'json'
require 'puppet'

ARGV.each do |file|
  text = File.read(file, encoding: 'UTF-8')
  report = Puppet::Transaction::Report.convert_from(:yaml, text)
  root = Psych.parse(text).root
  tag = root.tag
  root.tag = nil
  puts JSON.generate(tag: tag, written: root.to_ruby, loaded: report.to_data_hash)
end
