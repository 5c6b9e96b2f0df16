(ns flyloft.logging
  "The jar's relocated SLF4J writes to java.util.logging. This carries it on to the host's log."
  (:require [clojure.tools.logging :as log])
  (:import (java.util.logging Handler Level LogRecord Logger)))

;; java.util.logging holds its loggers weakly, and would forget their settings.
(defonce ^:private ^Logger ours (Logger/getLogger "flyloft"))
(defonce ^:private ^Logger libraries (Logger/getLogger "flyloft.shaded"))

(defn- host-level [^LogRecord record]
  (condp <= (.intValue (.getLevel record)) 1000 :error 900 :warn 800 :info :debug))

(defonce ^:private handler
  (proxy [Handler] []
    (publish [^LogRecord record]
      (log/log (.getLoggerName record) (host-level record) (.getThrown record) (.getMessage record)))
    (flush [])
    (close [])))

(defn forward-to-host! []
  (.setLevel libraries Level/WARNING)
  (doto ours
    (.setUseParentHandlers false)
    (.setLevel (if (log/enabled? :debug) Level/FINE Level/INFO))
    (.removeHandler handler)
    (.addHandler handler)))
