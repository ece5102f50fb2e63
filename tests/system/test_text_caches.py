import sys
from concurrent.futures import ThreadPoolExecutor

from nplm_keyboard.system.text_caches import empty_text_caches, text_cache


def test_all_are_emptied_while_another_thread_makes_more():
    cache, interval = text_cache(4, str.upper), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(1) as pool:
            making = pool.submit(lambda: [text_cache(1, str.lower) for _ in range(2000)])
            while not making.done():
                cache("private")
                empty_text_caches()
                assert cache.cache_info().currsize == 0
    finally:
        sys.setswitchinterval(interval)
    assert len(making.result()) == 2000
