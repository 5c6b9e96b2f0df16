(ns flyloft.jetty9
  "The only code that names Jetty's classes. It is loaded only on a host with Jetty 9."
  (:import (flyloft.host PlainPaths)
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

(defn sparing-small-bodies
  "A body that fits in one packet gains nothing from gzip."
  [gzip-handler]
  (fn [handler]
    (doto ^GzipHandler (gzip-handler handler)
      (.setMinGzipSize 1024))))
