# frozen_string_literal: true

module Flyloft
  # One resource in PuppetDB's wire form, where every value is plain data.
  class StoredResource
    UNORDERED = %w[alias audit before check notify require subscribe tag].freeze
    RICH = { rich_data: true, symbol_as_string: true, local_reference: false, type_by_reference: true }.freeze

    # Puppet's own text for a Sensitive holds an object id, which would make every compile a change.
    class Stringifier < Puppet::Pops::Serialization::ToStringifiedConverter
      def convert(value)
        value.instance_of?(String) && value.encoding == Encoding::UTF_8 ? value : super
      end

      private

      def unknown_to_string(value)
        value.is_a?(Puppet::Pops::Types::PSensitiveType::Sensitive) ? "#<#{value}>" : super
      end
    end

    attr_reader :resource

    def initialize(resource, stringifier)
      @resource = resource
      @namevar = resource.send(:namevar)
      @values = resource.to_hash
      name = @values[@namevar]
      @values.delete(@namevar) if name == resource.title
      @secret = resource.sensitive_parameters.map(&:to_sym)
      @plain = @values.reject { |key, _| @secret.include?(key) }.transform_keys(&:to_s)
                      .transform_values { |value| stringifier.convert(value) }
    end

    # What queries see.
    def queryable
      { type: resource.type, title: resource.title.to_s, tags: resource.tags.to_a, exported: resource.exported == true,
        file: resource.file, line: resource.line, parameters: parameters }.compact
    end

    # What collectors get: `rich` has the real value of each parameter that the plain form lacks or alters.
    def export
      queryable.slice(:type, :title, :tags, :parameters).merge(rich: rich_parameters)
    end

    private

    def parameters
      @parameters ||= begin
        all = aliases.empty? ? @plain.dup : @plain.merge('alias' => aliases)
        UNORDERED.each { |name| all[name] = all[name].sort_by(&:to_s) if all[name].is_a?(Array) }
        all
      end
    end

    # A namevar that differs from the title names the resource too, unless several may share it.
    def aliases
      @aliases ||= resource.key_attributes.size > 1 ? [] : [@plain['alias']].flatten.compact | [namevar_alias].compact
    end

    def namevar_alias
      type = resource.resource_type
      @plain[@namevar.to_s] if !type.respond_to?(:isomorphic?) || type.isomorphic?
    end

    def rich_parameters
      @values.each_with_object({}) do |(name, value), rich|
        value = Puppet::Resource.value_to_json_data(value)
        value = Puppet::Pops::Types::PSensitiveType::Sensitive.new(value) if @secret.include?(name)
        data = Puppet::Pops::Serialization::ToDataConverter.convert(value, RICH)
        rich[name] = data unless data == @plain[name.to_s]
      end
    end
  end

  # A compiled catalog as PuppetDB's terminus would send it, and the real values of its exports.
  class StoredCatalog
    # The edge that each metaparameter makes, and whether it points from the resource that is named.
    RELATIONSHIPS = {
      before: ['before', false], notify: ['notifies', false],
      require: ['required-by', true], subscribe: ['subscription-of', true]
    }.freeze

    # A compile ends by making a copy, which lacks the virtual resources and no longer finds any by its namevar.
    module Origin
      attr_accessor :flyloft_origin

      def to_resource
        super.tap { |copy| copy.flyloft_origin = self }
      end
    end
    Puppet::Resource::Catalog.prepend(Origin)

    def initialize(catalog)
      @catalog = catalog
    end

    def content
      Puppet.override(current_environment: @catalog.environment_instance) do
        stringifier = StoredResource::Stringifier.new
        resources = @catalog.resources.map { |resource| StoredResource.new(resource, stringifier) }
        { resources: resources.map(&:queryable), edges: edges,
          exports: resources.select { |stored| stored.resource.exported }.map(&:export) }
      end
    end

    private

    def edges
      contained = @catalog.edges.map { |edge| edge(edge.source, edge.target, 'contains') }
      (contained + @catalog.resources.reject(&:virtual?).flat_map { |resource| relationships(resource) }).uniq
    end

    def relationships(resource)
      RELATIONSHIPS.flat_map do |parameter, (relationship, reversed)|
        references = [resource[parameter]].flatten - [nil, :undef]
        references.map { |reference| related(resource, parameter, reference) }.compact.map do |other|
          reversed ? edge(other, resource, relationship) : edge(resource, other, relationship)
        end
      end
    end

    # Puppet lets a virtual resource be named, and the agent then refuses the whole catalog. Without storeconfigs,
    # that is still left to the agent.
    def related(resource, parameter, reference)
      other = (@catalog.flyloft_origin || @catalog).resource(reference.to_s)
      return other unless other&.virtual?
      return unless Puppet[:storeconfigs]

      raise Puppet::Error, "Invalid relationship: #{resource} { #{parameter} => #{reference} }, because #{reference} " +
                           (other.exported? ? 'is exported but not collected' : "doesn't seem to be in the catalog")
    end

    def edge(source, target, relationship)
      { source: { type: source.type, title: source.title.to_s },
        target: { type: target.type, title: target.title.to_s }, relationship: relationship }
    end
  end
end
