# frozen_string_literal: true

module PuppetX
  module Flyloft
    # Edits of Puppet Server's own files that can be undone to the byte: one marked block, and lines set aside.
    module Wiring
      OPENING = "\n# BEGIN flyloft::server, which overwrites this block\n"
      CLOSING = "# END flyloft::server\n"
      # An editor may have changed the line endings since.
      BLOCK = /\r?\n# BEGIN flyloft::server\b.*?^# END flyloft::server\r?(\n|\z)/m.freeze
      ASIDE = '#flyloft::server# '
      RULES = %r{^[^#/\n]*\brules"?\s*[:=]\s*\[}.freeze
      RULE_NAME = /^[^#\n]*\bname"?\s*[:=]\s*"([^"]*)"/.freeze
      ARGUMENTS = /^[ \t]*TK_ARGS=(["']?)(.*?)\1[ \t\r]*$/.freeze
      CA_SERVICE = /^[ \t]*puppetlabs\.services\.ca\./.freeze
      STOCK_CA = /#{CA_SERVICE}certificate-authority-service\b/.freeze

      class << self
        def undo(text)
          text.sub(BLOCK, '').gsub(/^#{ASIDE}/, '')
        end

        def auth_rules(stock, rules)
          unless (stock.scan(RULE_NAME) & rules.scan(RULE_NAME)).empty?
            raise Puppet::Error, "It has rules of Flyloft's already. Take them out, or set manage_auth_conf to false"
          end
          raise Puppet::Error, "It has no list that begins with 'rules: ['" unless stock.match?(RULES)

          stock.sub(RULES) { |start| start + block(rules) }
        end

        def ca(stock, services)
          ours = services.lines.map(&:strip).grep_v(/\A#/)
          stock.lines.map { |line| line.match?(CA_SERVICE) || ours.include?(line.strip) ? ASIDE + line : line }.join +
            block(services)
        end

        # systemd expands no variable in this file, so the block repeats the site's own arguments.
        def plugins(stock, directory)
          quote, given = stock.scan(ARGUMENTS).last || ['', '']
          other = given[/(?:\A|\s)(?:--plugins|-p)[ =]+(\S+)/, 1]
          return stock if other&.chomp('/') == directory
          raise Puppet::Error, "TK_ARGS names the plugin directory #{other}, and there can be only one" if other

          quote = '"' if quote.empty?
          stock.gsub(ARGUMENTS) { |line| ASIDE + line } +
            block("TK_ARGS=#{quote}#{"#{given} --plugins #{directory}".strip}#{quote}\n")
        end

        private

        def block(content)
          OPENING + content + CLOSING
        end
      end
    end
  end
end
