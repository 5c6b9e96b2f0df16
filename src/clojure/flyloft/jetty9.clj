(ns flyloft.jetty9
  "The only code that names Jetty's classes. It is loaded only on a host with Jetty 9."
  (:import (flyloft.adapters.stagehand Challenges)
           (flyloft.host PlainPaths)
           (org.eclipse.jetty.server Handler Request)
           (org.eclipse.jetty.server.handler HandlerWrapper)
           (org.eclipse.jetty.server.handler.gzip GzipHandler)))

(defn plain-paths-first
  "The host normalises each path, by reflection. A plain one is normal already."
  [maybe-normalising]
  (fn [handler normalise?]
    (let [normalising (maybe-normalising handler normalise?)]
      (if normalise?
        (doto (proxy [HandlerWrapper] []
                (handle [target ^Request base request response]
                  (let [^Handler chosen (if (PlainPaths/isPlain (.getRequestURI base)) handler normalising)]
                    (.handle chosen target base request response))))
          (.setHandler normalising))
        normalising))))

(defn hiding-challenges
  "The access log reads the path from Jetty's request at the end, and Ring has its own copy by then."
  [build-request-map]
  (fn [request]
    (let [{:keys [uri] :as built} (build-request-map request)
          shown (Challenges/hidden uri)]
      (when-not (identical? uri shown)
        (.setURIPathQuery (Request/getBaseRequest request) shown))
      built)))

(defn sparing-small-bodies
  "A body that fits in one packet gains nothing from gzip."
  [gzip-handler]
  (fn [handler]
    (doto ^GzipHandler (gzip-handler handler)
      (.setMinGzipSize 1024))))
