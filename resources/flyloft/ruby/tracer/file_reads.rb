# frozen_string_literal: true

module Flyloft
  # Calls that the screen lets through as they are watched while they run: each file that a function or
  # template reads or tests becomes an input. Nothing is hooked until some code needs it.
  module FileReads
    tests = %w[exist? exists? file? directory?]
    READERS = {
      'File' => tests + %w[read readlines binread], 'Puppet::FileSystem' => tests + %w[read],
      'YAML' => %w[load_file safe_load_file], 'Puppet::Util::Yaml' => %w[safe_load_file]
    }.freeze
    # stdlib's loadyaml() and loadjson() take this way only when they are given a URL.
    FETCHER = 'OpenURI.open_uri'
    # Java reads a file outside the code again for each request.
    MAX_SIZE = 4 << 20

    class << self
      def watches?(owner, method)
        READERS[owner]&.include?(method) || "#{owner}.#{method}" == FETCHER
      end

      # call is such as File.read.
      def watch(call)
        return unless (@watched ||= Set.new).add?(call)

        require 'open-uri' if call == FETCHER
        owner, method = call.split('.')
        target = Object.const_get(owner)
        target.singleton_class.prepend(hook(call, method)) if target.respond_to?(method)
      end

      def saw(trace, call, file)
        line = trace.running.watched[call]
        return record(trace, file, trace.excused?, line) unless call == FETCHER

        trace.uncacheable('ruby', "#{trace.running.label} fetches a URL", line) unless trace.excused?
      end

      def record(trace, file, excused, line = nil)
        path = file.is_a?(Pathname) ? file.to_s : file
        trouble = trouble_with(path)
        return trace.recording.path(path) unless trouble

        trace.uncacheable('file', trouble, line) unless excused
      end

      private

      def hook(call, method)
        Module.new do
          define_method(method) do |*arguments, &block|
            trace = Trace.current
            FileReads.saw(trace, call, arguments[0]) if trace&.running&.watched&.key?(call)
            super(*arguments, &block)
          end
          ruby2_keywords method if respond_to?(:ruby2_keywords, true)
        end
      end

      # JRuby also reads URLs, and the inside of a jar, as files. Such a name is not shown: code that takes
      # a key or the path of one tests the key as a path.
      def trouble_with(path)
        if !path.is_a?(String) || !path.b.match?(%r{\A/[^!\0]*\z}) then 'Ruby reads what is not a plain absolute path'
        elsif path.start_with?('/proc/', '/sys/', '/dev/') then "#{path} is not an ordinary file"
        elsif File.size?(path).to_i > MAX_SIZE then "#{path} is too large to check for each request"
        end
      end
    end
  end
end
