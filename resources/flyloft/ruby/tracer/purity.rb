# frozen_string_literal: true

require 'set'

module Flyloft
  # What module Ruby may name and stay cacheable. Whatever is not listed is taken to be impure.
  module Purity
    # Puppet's own functions that reach nothing but what the hooks record. They go by name, as other
    # packages put theirs in the same directory, such as puppetdb_query.
    CORE_FUNCTIONS = %w[
      abs alert all annotate any assert_type binary_file break call camelcase capitalize ceiling chomp chop compare
      contain convert_to create_resources crit debug defined dig digest downcase each emerg empty epp err fail file
      filter find_file find_template flatten floor fqdn_rand get getvar group_by hiera hiera_array hiera_hash
      hiera_include import include index info inline_epp inline_template join json_data keys length lest lookup lstrip
      map match max md5 min module_directory new next notice partition realize reduce regsubst require return
      reverse_each round rstrip scanf sha1 sha256 shellquote size slice sort split sprintf step strftime strip tag
      tagged template then tree_each type unique unwrap upcase values versioncmp warning with yaml_data
      eyaml_lookup_key hocon_data
    ].to_set.freeze

    CONSTANTS = %w[
      Array Base64 BigDecimal CGI Class Comparable Complex Encoding Enumerable Enumerator Exception FalseClass Fixnum
      Bignum Float Hash IPAddr Integer MatchData Math NilClass Numeric Proc Range Rational Regexp Set Shellwords
      StopIteration String StringIO StringScanner Struct Symbol TrueClass URI RUBY_VERSION RUBY_PLATFORM ERB::Util
      File::SEPARATOR File::ALT_SEPARATOR Socket::AF_INET Socket::AF_INET6 Gem::Version Gem::Requirement
      Puppet::ExecutionFailure Puppet::Functions Puppet::Functions::InternalFunction Puppet::Parser::Functions
      Puppet::Parser::Resource Puppet::Parser::Resource::Param Puppet::Resource Puppet::Util::Package
      Puppet::Pops::Evaluator::Runtime3ResourceSupport Puppet::Pops::Serialization::ToDataConverter
      Puppet::DataTypes Puppet::Pops::Time::Timespan Puppet::Pops::Time::Timestamp
    ].to_set.freeze

    NAMESPACES = /\A(Digest|Encoding|Float|Math|OpenSSL::(Digest|HMAC|KDF|PKCS5)|Puppet::Pops::Types|Regexp|
                     SemanticPuppet|URI)(::|\z)|Error\z/x.freeze

    serializers = %w[dump generate load parse pretty_generate safe_load]
    # Constants that are pure only as the receiver of these methods.
    METHODS = {
      'File' => %w[basename dirname extname fnmatch fnmatch? join split],
      'Kernel' => %w[Array Float Integer String format raise sprintf],
      'Time' => %w[at gm utc],
      'Zlib' => %w[adler32 crc32],
      'JSON' => serializers, 'PSON' => serializers, 'Psych' => serializers, 'YAML' => serializers,
      'Puppet::Util::Json' => serializers, 'Puppet::Util::Yaml' => %w[safe_load],
      'Puppet::Parser::Files' => %w[find_file find_template],
      'Puppet::Util' => %w[absolute_path? deterministic_rand deterministic_rand_int respond_to?],
      'Puppet' => %w[debug deprecation_warning err info notice version warn_once warning]
    }.freeze

    # Methods that may be called without a receiver: Kernel's, the function API's, and the scope's.
    BARE_METHODS = %w[
      Array BigDecimal Complex Float Hash Integer Rational String URI _ n_ attr_accessor attr_reader attr_writer
      block_given? catch class fail format freeze include lambda loop module_function nil? private private_class_method
      private_constant proc protected public raise respond_to? sprintf throw __method__
      argument_mismatch block_param dispatch local_types optional_block_param optional_param optional_repeated_param
      param repeated_param required_block_param required_param required_repeated_param return_type scope_param type
      newfunction call_function call_function_with_scope closure_scope implementation implementation_class interface
      all_tags catalog classes compiler environment exist? file find_global_scope findresource
      has_variable? include? lookupdefaults lookupvar resource
      scope source [] debug err info notice warn warning puts print
    ].to_set.freeze

    # Methods that mean an effect, a random answer or hidden code, whatever their receiver.
    IMPURE_METHODS = %w[
      __id__ __send__ autoload class_eval class_exec class_variable_get class_variable_set const_get const_set
      constants define_method define_singleton_method eval file indirection instance_eval instance_exec instance_method
      instance_variable_set java_class java_send load_file method module_eval now object_id open public_method
      public_send read readlines sample send shuffle shuffle! to_java today
      catalog_uuid code_id hash known_resource_types version
    ].to_set.freeze

    # Methods that reach every variable without going through the scope's tables.
    SEE_EVERYTHING = %w[
      binding instance_variable_defined? instance_variable_get instance_variables node qualified_variables
    ].to_set.freeze

    # Loading these defines constants, and nothing else. The constants are screened where they are used.
    LIBRARIES = %r{\A(base64|bigdecimal|cgi|csv|date|digest|erb|ipaddr|json|open-uri|openssl|pathname|psych|puppet|
                      puppet_x\z|securerandom|semantic_puppet|set|shellwords|socket|stringio|strscan|time|
                      uri|yaml|zlib)(/|\z)}x.freeze

    GLOBALS = %w[$~ $! $/].freeze

    # A module's own class or method does not excuse a use of these names.
    FOREIGN_CONSTANTS = (Object.constants.map(&:to_s) + %w[Addrinfo Etc Facter Net Open3 Resolv Socket Tempfile] -
                         %w[Puppet PuppetX]).to_set.freeze

    def self.foreign?(name)
      FOREIGN_CONSTANTS.include?(name[/[^:]+/]) || Kernel.private_method_defined?(name)
    end

    def self.constant?(name, method)
      return METHODS[name].include?(method) if METHODS.key?(name)

      CONSTANTS.include?(name) || NAMESPACES.match?(name)
    end
  end
end
