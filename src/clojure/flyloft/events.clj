(ns flyloft.events
  "Lets a Ring handler answer with server-sent events, for which Ring would hold a thread."
  (:require [flyloft.ring :as ring]
            [ring.core.protocols :refer [StreamableResponseBody]])
  (:import (flyloft.host EventPump)
           (flyloft.http EventStream)))

(defn- pumped
  "The host gives a handler no servlet request, but Jetty's output stream knows it."
  [^EventPump pump stream]
  (reify StreamableResponseBody
    (write-body-to-stream [_ _ output]
      (let [channel (.getHttpChannel output)]
        (.attach pump stream (.getRequest channel) (.getResponse channel))))))

(defn response->ring [^EventPump pump response]
  (update (ring/response->ring (.admit pump response))
          :body
          #(if (instance? EventStream %) (pumped pump %) %)))
