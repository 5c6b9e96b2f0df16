# frozen_string_literal: true

require 'digest'

module Flyloft
  # Screens functions and templates with their libraries, and remembers what it can.
  module Verdicts
    MAX_REMEMBERED = 5000

    # Known to be impure, wherever they come from.
    IMPURE = { 'generate' => 'runs a command', 'puppetdb_query' => 'asks PuppetDB' }.freeze

    @screens = {}
    @verdicts = {}

    class << self
      # Nil for a function of Puppet's own that needs no watching.
      def function(name, path, code = nil)
        return ModuleCode.new('function', name, path, suspects: { IMPURE[name] => nil }) if IMPURE.key?(name)
        return core_function(name, path) if core?(name, path)

        code ||= File.open(path, encoding: 'utf-8', &:read)
        @verdicts[[name, path, code]] || module_function_in(name, path, code)
      rescue SystemCallError
        ModuleCode.new('function', name, path, suspects: { 'has no source to screen' => nil })
      end

      def template(erb)
        path = erb.filename
        @verdicts[[nil, path, erb.src]] || screened('template', template_name(path), path, erb.src)
      end

      private

      def core?(name, path)
        path.start_with?(ModuleCode::PUPPET_LIB) && Purity::CORE_FUNCTIONS.include?(name)
      end

      def core_function(name, path)
        ModuleCode.new('function', name, path, preview: Vouched::CORE[name]) if Vouched::CORE.key?(name)
      end

      def module_function_in(name, path, code)
        digest = Digest::SHA256.hexdigest(code)
        return screened('function', name, path, code) unless Vouched::MODULES.key?(digest)

        ModuleCode.new('function', name, path, preview: Vouched::MODULES[digest])
      end

      # As template() is given it.
      def template_name(path)
        home = path && modules.find { |mod| path.start_with?("#{mod.path}/templates/") }
        home ? path.sub("#{home.path}/templates", home.name) : path
      end

      def screen(code, kind)
        @screens.clear if @screens.size > MAX_REMEMBERED
        @screens[[kind, code]] ||= Screen.new(code, kind)
      end

      def screened(kind, name, path, code)
        screens = { path => screen(code, kind.to_sym) }
        missing = add_libraries(screens, path)
        verdict = ModuleCode.new(kind, name, path, screens: screens, suspects: suspects(kind, screens).merge(missing))
        # A module's library can change, or appear, while this file stays as it is.
        return verdict unless screens[path].requires.keys.all? { |how, library| rubys_own?(how, library) }

        @verdicts.clear if @verdicts.size > MAX_REMEMBERED
        @verdicts[[kind == 'function' ? name : nil, path, code]] = verdict
      end

      def suspects(kind, screens)
        definitions = screens.values.map(&:definitions).reduce(:|)
        screens.each_with_index.flat_map do |(path, screen), index|
          screen.suspects.merge(screen.unexplained(definitions))
                .map { |word, line| ["uses #{word}", ModuleCode.line(index.zero? && kind, path, line)] }
        end.uniq(&:first).to_h
      end

      # Follows requires into the modules' lib directories, and returns those that lead elsewhere.
      def add_libraries(screens, path)
        screens[path].requires.each_with_object({}) do |((how, name), line), missing|
          if (file = find_library(how, name, path))
            next if screens.key?(file)

            screens[file] = screen(File.open(file, encoding: 'utf-8', &:read), :library)
            missing.merge!(add_libraries(screens, file))
          elsif how != 'require' || !Purity::LIBRARIES.match?(name)
            missing["uses the library #{name}"] = [path, line]
          end
        end
      end

      # Modules add files under these names, but cannot replace the library itself.
      def rubys_own?(how, name)
        how == 'require' && Purity::LIBRARIES.match?(name) && !name.match?(%r{/(?!(md5|sha1|sha2)\z)})
      end

      def find_library(how, name, from)
        return if rubys_own?(how, name)

        homes = modules.map { |mod| "#{mod.path}/lib/" }
        bases = how == 'require' ? homes : [File.dirname(from.to_s)]
        bases.map { |base| File.expand_path("#{name.delete_suffix('.rb')}.rb", base) }
             .find { |file| file.start_with?(*homes) && FileTest.file?(file) }
      end

      def modules
        Puppet.lookup(:current_environment).modules
      end
    end
  end
end
