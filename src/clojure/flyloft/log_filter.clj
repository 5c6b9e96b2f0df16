(ns flyloft.log-filter
  "Takes secrets out of all that the host logs, whichever appenders logback.xml names."
  (:import (ch.qos.logback.classic Level Logger LoggerContext)
           (ch.qos.logback.classic.spi LoggerContextListener LoggingEvent ThrowableProxyUtil)
           (ch.qos.logback.classic.turbo TurboFilter)
           (ch.qos.logback.core.spi FilterReply)
           (flyloft.adapters.stagehand Challenges)
           (flyloft.secrets Secrets)
           (org.slf4j LoggerFactory)))

;; They outlast a reload, so no line goes unfiltered meanwhile.
(defonce ^:private secrets (atom nil))

(defn- whole-text [^LoggingEvent event]
  (if-let [thrown (.getThrowableProxy event)]
    (str (.getFormattedMessage event) "\n" (ThrowableProxyUtil/asString thrown))
    (.getFormattedMessage event)))

(defn- event ^LoggingEvent [^Logger logger level text thrown arguments]
  (LoggingEvent. Logger/FQCN logger level text thrown arguments))

;; A filter cannot change an event, so one with a secret is dropped and its copy is logged.
(defn- filtered [^Logger logger level text arguments thrown]
  (let [original (whole-text (event logger level text thrown arguments))
        redacted (.text (.redactor (.lastKnown ^Secrets @secrets)) (Challenges/hidden original))]
    (if (= original redacted)
      FilterReply/NEUTRAL
      (do (.callAppenders logger (event logger level redacted nil nil))
          FilterReply/DENY))))

(defn- add-filter! [^LoggerContext context]
  (.addTurboFilter context
                   (proxy [TurboFilter] []
                     (decide [_marker ^Logger logger ^Level level text arguments thrown]
                       (if (and text (.isGreaterOrEqual level (.getEffectiveLevel logger)))
                         (filtered logger level text arguments thrown)
                         FilterReply/NEUTRAL)))))

;; Logback drops its filters whenever it reads its configuration again.
(defonce ^:private installed
  (delay
    (doto ^LoggerContext (LoggerFactory/getILoggerFactory)
      (add-filter!)
      (.addListener (reify LoggerContextListener
                      (isResetResistant [_] true)
                      (onReset [_ context] (add-filter! context))
                      (onStart [_ _context])
                      (onStop [_ _context])
                      (onLevelChange [_ _logger _level]))))))

(defn redact! [^Secrets current]
  (reset! secrets current)
  @installed)
