# frozen_string_literal: true

require 'digest'

module Flyloft
  # The verdict on one function or template: why it is impure, or else what it reads.
  class ModuleCode
    PUPPET_LIB = Puppet.method(:settings).source_location[0].delete_suffix('.rb').concat('/').freeze
    MAX_REMEMBERED = 5000

    # Known to be impure, wherever they come from.
    IMPURE = {
      'generate' => 'runs a command', 'eyaml_lookup_key' => 'reads its keys', 'hocon_data' => 'may read other files',
      'puppetdb_query' => 'asks PuppetDB'
    }.freeze

    DOTTED_PATH = lambda do |text|
      text.split('.').take_while { |key| key !~ /\A\d+\z/ } if text =~ /\A(::)?\w+(\.[\w-]+)*\z/
    end

    # These fetch a whole variable and use one path of it, which the lambda gets from the arguments.
    CORE_SUMMARIES = {
      'fqdn_rand' => ->(_) { %w[facts networking fqdn] },
      'getvar' => ->(arguments) { DOTTED_PATH.call(arguments[0]) if arguments[0].is_a?(String) }
    }.freeze

    # Modules' functions that were read and found pure, by the SHA-256 of their files, so that an
    # edited one is screened like any other. The value is a summary, or nil.
    VOUCHED_FOR = {
      # stdlib's fact()
      '10eb4da2d090949285d0e94ca24d102c0c17c782e06714f070a9202a3d74d388' =>
        ->(arguments) { DOTTED_PATH.call("facts.#{arguments[0]}") },
      # stdlib 8's deprecation(), which reads ENV and the call stack only to word a log line
      '53ed4ef112422d6fdd1e255b497d8e95dabad66310ee17cf0c031a90d4c9682f' => nil,
      # the same in stdlib 9, and its legacy twin
      '3d111579addd7701d80dc72a095bb965e997afda4e750fa93c49fcac0b1b71fa' => nil,
      '767951acab40f2f5080d7433f6d59c4476cffd153fe9122e04f334a772aa74c1' => nil,
      # memcached::max_memory()
      '131c188f46b8c1163a646d4296d4cf54b033290c196b5790adcc698dbb2bc743' => ->(_) { %w[facts memorysize] }
    }.freeze

    @screens = {}

    class << self
      # Nil for a function of Puppet's own that needs no watching.
      def function(name, path, code = nil)
        return new("#{name}()", suspects: [IMPURE[name]]) if IMPURE.key?(name)
        return core_function(name) if path.start_with?(PUPPET_LIB) && Purity::CORE_FUNCTIONS.include?(name)

        code ||= File.read(path, encoding: 'utf-8')
        digest = Digest::SHA256.hexdigest(code)
        return new("#{name}()", summary: VOUCHED_FOR[digest]) if VOUCHED_FOR.key?(digest)

        screened("#{name}()", path, screen(code, :function))
      rescue SystemCallError
        new("#{name}()", suspects: ['has no source to screen'])
      end

      def template(erb)
        path = erb.filename
        screened("template #{path ? File.basename(path) : '(inline)'}", path, screen(erb.src, :template))
      end

      private

      def core_function(name)
        new("#{name}()", summary: CORE_SUMMARIES[name]) if CORE_SUMMARIES.key?(name)
      end

      def screen(code, kind)
        @screens.clear if @screens.size > MAX_REMEMBERED
        @screens[[kind, code]] ||= Screen.new(code, kind)
      end

      def screened(label, path, first)
        screens = { path => first }
        missing = add_libraries(screens, path, first)
        definitions = screens.values.map(&:definitions).reduce(:|)
        words = screens.values.flat_map { |each| [*each.suspects, *each.unexplained(definitions)] } + missing
        new(label, suspects: words.map { |word| "uses #{word}" }, keyed: screens.size == 1 && first.keyed?,
                   inputs: screens.values.flat_map { |each| each.inputs.to_a })
      end

      # Follows requires into the modules' lib directories, and returns those that lead elsewhere.
      def add_libraries(screens, path, from)
        from.requires.flat_map do |how, name|
          file = find_library(how, name, path)
          next(how == 'require' && Purity::LIBRARIES.match?(name) ? [] : ["the library #{name}"]) unless file
          next [] if screens.key?(file)

          add_libraries(screens, file, screens[file] = screen(File.read(file, encoding: 'utf-8'), :library))
        end
      end

      def find_library(how, name, from)
        homes = Puppet.lookup(:current_environment).modules.map { |mod| "#{mod.path}/lib/" }
        bases = how == 'require' ? homes : [File.dirname(from.to_s)]
        bases.map { |base| File.expand_path("#{name.delete_suffix('.rb')}.rb", base) }
             .find { |file| file.start_with?(*homes) && File.file?(file) }
      end
    end

    attr_reader :inputs, :summary, :impurity

    def initialize(label, suspects: [], inputs: [], summary: nil, keyed: false)
      @impurity = "#{label} #{suspects.first}" unless suspects.empty?
      @inputs = inputs
      @summary = summary
      @keyed = keyed
    end

    def keyed?
      @keyed
    end
  end
end
