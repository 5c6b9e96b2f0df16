# frozen_string_literal: true

module Flyloft
  # Tells Java the files that a cold interpreter would load or look for, for the names that a compile used.
  class CodeReport
    PLAIN_NAME = /\A\w+(::\w+)*\z/.freeze

    # `reads` is a flyloft.code.CodeReads.
    def initialize(environment, reads)
      @environment = environment
      @graph = environment.flyloft_code
      @types = environment.known_resource_types
      @reads = reads
      @files = Set.new
      @reached = {}.compare_by_identity
      @waiting = []
    end

    def write(trace)
      reach(@graph.node(:main, ''))
      reach(trace.names)
      visit(@waiting.pop) until @waiting.empty?
      @files.each { |file| @reads.file(file) }
      trace.modules.each { |name| @reads.module(name.to_s) }
      @reads.everything if @graph.spoiled
    end

    private

    def reach(node)
      @waiting << node unless @reached.key?(node)
      @reached[node] = true
    end

    def visit(node)
      node.needs.each_key { |other| reach(other) }
      @files << node.file if node.file
      case node.kind
      when :file then @files << node.name
      when :hostclass, :definition then manifests(node.name, @types.public_send(node.kind, node.name))
      when :type then type(node)
      when :function then function(node.name)
      end
    end

    # a::b::c is looked for in b/c.pp and then in b.pp, and init.pp is always loaded.
    def manifests(name, found)
      return if name.empty? || found&.module_name == ''

      file = found&.file
      reach(@graph.node(:file, file)) if file
      tried = paths(name, 'manifests')
      tried = tried.take(tried.index(file) || tried.size)
      [*tried, in_module(name, 'manifests/init.pp')].compact.each { |path| reach(@graph.node(:file, path)) }
    end

    # A defined type comes before an alias, and an alias before a member of a type set.
    def type(node)
      name = node.name
      defined = @types.definition(name)
      reach(@graph.node(:definition, name)) if defined || name.include?('::')
      return if defined || node.file

      @files.merge([*paths(name, 'types'), in_module(name, 'types/init_typeset.pp')].compact)
      owner = name.rpartition('::').first
      reach(@graph.node(:type, owner)) unless owner.empty?
    end

    # A function without a namespace is Ruby or the environment's own, which always count.
    def function(name)
      @files.merge(paths(name, 'functions').take(1)) if name.include?('::')
    end

    # The files that are named after a::b::c and after a::b.
    def paths(name, directory)
      home = in_module(name, directory)
      return [] unless home

      # Puppet takes such a name as a glob.
      @reads.everything unless PLAIN_NAME.match?(name)
      parts = name.split('::').drop(1)
      parts.size.downto(1).map { |count| "#{home}/#{parts.take(count).join('/')}.pp" }
    end

    # Asking for the module makes it a dependency, whether it is there or not.
    def in_module(name, path)
      mod = @environment.module(name[/\A\w*/])
      mod && "#{mod.path}/#{path}"
    end
  end
end
