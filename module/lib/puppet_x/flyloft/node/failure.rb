# frozen_string_literal: true

# What the module's tasks, fact and locks do on a node. It uses only what comes with Ruby.
module FlyloftNode
  # Something that an operator can mend. A task prints +result+ beside the message.
  class Failure < StandardError
    attr_reader :result

    def initialize(message, result = {})
      super(message)
      @result = result
    end
  end
end
