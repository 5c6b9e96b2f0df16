# frozen_string_literal: true

# Usage: auth_conf.rb ADMIN STOCK_AUTH_CONF [EXTRA_RULES]
# Prints an auth.conf that lets ADMIN through everywhere. Only the first rule that matches a
# request counts, so each rule has to name ADMIN.
require 'hocon'
require 'json'

admin, stock, extra = ARGV
text = File.read(stock).sub(/^\s*rules: \[/) { |start| "#{start}\n#{extra && File.read(extra)}\n" }
config = Hocon.parse(text)
config['authorization']['rules'].each do |rule|
  next if rule['allow-unauthenticated']

  rule.delete('deny') if rule['deny'] == '*' && !rule.key?('allow')
  rule['allow'] = [rule['allow'], admin].flatten.compact
end
puts JSON.pretty_generate(config)
