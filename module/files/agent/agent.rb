# frozen_string_literal: true

# Flyloft's job agent. Usage: ruby agent.rb CONFIG

require 'securerandom'
require_relative 'config'
require_relative 'journal'
require_relative 'launcher'
require_relative 'server'

module FlyloftAgent
  # Claims runs when a server rings, starts them, and reports on them until the server has it all.
  class Agent
    TICK = 0.25
    MOST_PIECES = 16
    # A run is not started long after its claim, by when it may have been given up or cancelled.
    PATIENCE = 300

    def initialize(path)
      @path = path
      config = Config.new(path)
      @journal = Journal.new(config.state_dir)
      @server = Server.new(config)
      @process = SecureRandom.uuid
      @unstarted = {}
      @rung = Queue.new
    end

    def run
      Thread.new { listen }.abort_on_exception = true
      failures = 0
      loop do
        work
        failures = 0
      rescue Server::Away => e
        FlyloftAgent.log("cannot talk to #{@server}: #{e.message}")
        @server.leave
        FlyloftAgent.back_off(failures += 1)
      rescue SystemCallError => e
        FlyloftAgent.log("cannot keep its files: #{e.message}")
        FlyloftAgent.back_off(failures += 1)
      end
    end

    private

    def listen
      failures = 0
      loop do
        began = FlyloftAgent.now
        begin
          @server.listen { @rung << true }
        rescue Server::Away => e
          FlyloftAgent.log("lost its stream of events: #{e.message}")
        end
        failures = FlyloftAgent.now - began > 60 ? 1 : failures + 1
        FlyloftAgent.back_off(failures)
      end
    end

    # Reports come first and in any order, so that nothing which keeps failing holds up the rest.
    def work
      wait
      @journal.open_runs.shuffle.each { |run| report(run) }
      claim if @must_claim
      @unstarted.dup.each { |run, (offer, claimed_at)| start(run, offer, claimed_at) }
    end

    def wait
      if @journal.open_runs.empty? && !@must_claim
        @server.hang_up
        @journal.prune
        @must_claim = @rung.pop
      else
        sleep TICK
      end
      @must_claim = @rung.pop until @rung.empty?
    end

    def claim
      answer = @server.post('claims', process: @process)
      answer.fetch('runs').each do |offer|
        run = @journal.add(offer.fetch('token'))
        @unstarted[run] = [offer, FlyloftAgent.now] if run
      end
      # One that it does not know went to an earlier process, which never got the answer.
      answer.fetch('cancel').each { |token| (@journal.find(token) || @journal.add(token))&.cancel }
      @must_claim = false
    end

    # The list is read again for each run, so an edit needs no restart.
    def start(run, offer, claimed_at)
      FlyloftAgent.log("job #{offer['job'].inspect} is run #{run.token}")
      if run.cancelled?
        run.finish('cancelled', 'It had not begun')
      elsif FlyloftAgent.now - claimed_at > PATIENCE
        run.finish('failed', 'No server gave the task in time')
      else
        Launcher.new(Config.new(@path), @server, run).launch(offer)
      end
      @unstarted.delete(run)
    rescue Refusal => e
      FlyloftAgent.log("refused run #{run.token}: #{e.message}")
      run.finish('refused', e.message)
      @unstarted.delete(run)
    end

    def report(run)
      run.finish('lost', 'The node or its agent stopped meanwhile') if run.abandoned? && !@unstarted.key?(run)
      MOST_PIECES.times do
        break unless (news = run.news)

        receipt = @server.post("runs/#{run.token}", news)
        run.cancel if receipt.fetch('cancel')
        break @journal.close(run) if receipt.fetch('done')
        break unless run.acknowledge(receipt) && run.behind?
      end
    end
  end
end

$stderr.sync = true
trap('TERM') { exit }
begin
  FlyloftAgent::Agent.new(ARGV.fetch(0) { abort 'Usage: agent.rb CONFIG' }).run
rescue FlyloftAgent::Refusal => e
  abort "flyloft-agent: #{e.message}"
end
