# frozen_string_literal: true

module Flyloft
  # Functions that pass without the screen. Each has nil, or a preview: a lambda that sees the trace and the
  # arguments before a call, and returns the one path of a variable that the call will use, if it knows one.
  module Vouched
    def self.dotted_path(text)
      text.split('.').take_while { |key| key !~ /\A\d+\z/ } if text =~ /\A(::)?\w+(\.[\w-]+)*\z/
    end

    def self.clock(trace, function, reason)
      trace.uncacheable('clock', reason) unless trace.declared?('function', function)
      nil
    end

    # Puppet's own, by name.
    CORE = {
      'fqdn_rand' => ->(*) { %w[facts networking fqdn] },
      'getvar' => ->(_, arguments) { dotted_path(arguments[0]) if arguments[0].is_a?(String) },
      'strftime' => lambda { |trace, arguments|
        clock(trace, 'strftime', 'strftime() reads the clock') if arguments[0].is_a?(String)
      },
      'eyaml_lookup_key' => ->(*) { DataBackends.eyaml },
      'hocon_data' => ->(trace, arguments) { DataBackends.hocon(trace, arguments[0]) }
    }.freeze

    # Modules' functions, by the SHA-256 of their files, so that an edited one is screened like any other.
    MODULES = {
      # stdlib's fact()
      '10eb4da2d090949285d0e94ca24d102c0c17c782e06714f070a9202a3d74d388' =>
        ->(_, arguments) { dotted_path("facts.#{arguments[0]}") },
      # stdlib 8's has_key()
      '10b2801f244aa0458524dcb71fc92d3ed49bfde0dc6d19731455d6bece592355' => lambda { |trace, arguments|
        trace.offered&.narrow('has', arguments[1]) if arguments[1].is_a?(String)
        nil
      },
      # deprecation() in stdlib 8 and 9, and its legacy twin, which read ENV and the call stack to word a log line
      '53ed4ef112422d6fdd1e255b497d8e95dabad66310ee17cf0c031a90d4c9682f' => nil,
      '3d111579addd7701d80dc72a095bb965e997afda4e750fa93c49fcac0b1b71fa' => nil,
      '767951acab40f2f5080d7433f6d59c4476cffd153fe9122e04f334a772aa74c1' => nil,
      # get_module_path() in stdlib 8 and 9, which does what module_directory() does
      '806136f58203b5eacc496f97a279c40e4ba8dd4c4ea9753af0a6e777de905c4b' => nil,
      'e14beac4294d879ecfd0064ba5d089b8f87b63d746020d8ac825067cf9ff4851' => nil,
      # pw_hash() in stdlib 8 and 9, which calls Java's crypt with the salt that it is given
      '410e9594dcb3f4be874e601ee07aeb07da75081230ec06d4723ca12726a6fda6' => nil,
      '29589d485de26b4cd367ebdea9ef38416e84df9c6071cf03a7060cc4ca5eac86' => nil,
      # validate_x509_rsa_key_pair() in stdlib 8 and 9, which checks a signature and no date
      '0807b205facb19039a529d9dfdb5b97fcec606937d8e37cec1873c63dfc70065' => nil,
      '331721f2b0d146b0d267f52d8f633de87197e7b788e6ad4a1eb017abe56d559b' => nil,
      # stdlib 8's validate_integer() and validate_numeric(), which JRuby 9.3's Ripper cannot parse
      '18f78c0097cab9336162e329ba2dbcbb23b9e4267667dff2e236cf51d2fd5167' => nil,
      '50a32e46bfa51b05e475df13356edc72f765745a216e20b27de9e8b15e9949a5' => nil,
      # stdlib 8's fqdn_rotate(), whose rand is seeded
      '2a4d394def0c911d2451795188a652d72039f8d9bc8bf2b69fec56e9d4ec8e5d' => nil
    }.freeze
  end
end
