-- say: No messages were recorded. They come from OTF and OTF2 traces, made with VampirTrace or Score-P.
SELECT 1
